"""A loopback Discord, REST and gateway, for the real bot process to log in to."""

import asyncio
import itertools
import json
import math
import time

from aiohttp import web
from discord.utils import time_snowflake, utcnow

from tests.support.discord_limits import faults_in

TOKEN = "loopback.bot-token.not-a-secret"
# Of 19 digits, as Discord's newest ids are.
GUILD = 315_315_000_000 << 22
BOT, CHANNEL = GUILD - 900, GUILD + 100
OWNER, MEMBER = 1_100_000_000_000_000_000, 1_100_000_000_000_000_001
_MESSAGE_CONTENT = 1 << 15
_NOW = "2026-01-01T00:00:00+00:00"


def _json(content, status=200):
    # discord.py refuses a charset suffix.
    return web.Response(
        body=json.dumps(content), status=status, headers={"Content-Type": "application/json"}
    )


def _failed(request, fault):
    if fault == "hang up":
        request.transport.close()
    return _json({"message": "Lost"}, fault if isinstance(fault, int) else 400)


def _snowflakes():
    """An id tells when it was made, which is how discord.py knows that a token has expired."""
    last = 0
    while True:
        yield (last := max(last + 1, time_snowflake(utcnow())))


def _user(user_id):
    return {
        "id": str(user_id),
        "username": f"member{user_id % 10**6}",
        "discriminator": "0",
        "avatar": None,
        "bot": user_id == BOT,
    }


def _member(user_id):
    return {"user": _user(user_id), "roles": [], "joined_at": _NOW, "flags": 0}


def nth_member(index):
    """Counting from 1, which is MEMBER."""
    return MEMBER - 1 + index


def nth_guild(index):
    """Ids that Discord would spread over the shards in turn."""
    return GUILD + (index << 22)


def channel_of(guild):
    return guild - GUILD + CHANNEL


def _channel(guild):
    return {
        "id": str(channel_of(guild)),
        "type": 0,
        "name": "chess",
        "position": 0,
        "permission_overwrites": [],
    }


def _guild(guild):
    everyone = {"id": str(guild), "name": "@everyone", "permissions": "274878024704", "colors": {}}
    return {
        "id": str(guild),
        "name": "Club",
        "owner_id": str(OWNER),
        "unavailable": False,
        "member_count": 2,
        "roles": [everyone],
        "channels": [_channel(guild)],
        "members": [_member(BOT)],
    }


class FakeDiscord:
    def __init__(self):
        self.allows_message_content = True
        self.refuses_files = self.tokens_expired = False
        # Discord drops a repeated nonce for a few minutes. Off, it is as if those had passed.
        self.remembers_nonces = False
        # What was wrong with each request that broke one of Discord's limits.
        self.malformed = []
        self.guilds, self.most_on_a_shard = [GUILD], 2500
        # Off, an upload's bytes are dropped, for runs that post gigabytes.
        self.keeps_files = True
        # Called with each request's method and path, before and after it takes effect.
        # Either may return a fault: a status to answer with, "hang up", or anything for a 400.
        self.before = self.after = lambda method, path: None
        self.messages, self.callbacks, self.originals = {}, {}, {}
        # Each member and role that the bot has paired.
        self.roles = set()
        self.typing = self.syncs = self.logins = 0
        self._ids = _snowflakes()
        self._uploads = {}
        self._sequence = itertools.count(1)
        self._shards = {}
        self._shard_count = 1

    async def start(self):
        app = web.Application(client_max_size=25 * 2**20)
        app.add_routes(
            [
                web.get("/gateway/", self._gateway),
                web.get("/attachments/{id}", self._download),
                web.route("*", "/api/v10/{path:.*}", self._rest),
            ]
        )
        self._runner = web.AppRunner(app, shutdown_timeout=0.1)
        await self._runner.setup()
        await web.TCPSite(self._runner, "127.0.0.1", 0).start()
        host = self._host = f"127.0.0.1:{self._runner.addresses[0][1]}"
        self.env = {
            "DISCORD_TOKEN": TOKEN,
            "DISCORD_API_URL": f"http://{host}/api/v10",
            "DISCORD_GATEWAY_URL": f"ws://{host}/gateway/",
        }
        return self

    async def close(self):
        await self._runner.cleanup()
        assert not self.malformed, "\n".join(self.malformed)

    def posted(self, text=""):
        return [each for each in self.messages.values() if text in each["content"]]

    def answers_to(self, message_id):
        return [each for each in self.messages.values() if each.get("reply_to") == message_id]

    async def say(self, content, member=MEMBER, guild=None, files=()):
        """`files` are pairs of a name and its bytes."""
        guild = guild or self.guilds[0]
        message = self._message({"content": content}, member) | {
            "attachments": [self._upload(*each) for each in files],
            "guild_id": str(guild),
            "channel_id": str(channel_of(guild) if guild in self.guilds else CHANNEL),
            "member": _member(member),
        }
        await self._dispatch(self._socket_of(guild), "MESSAGE_CREATE", message)
        return int(message["id"])

    async def slash(self, name, member=MEMBER, guild=None, channel=None, file=None, **options):
        """`channel` changes the description of the server's channel. `file` is as for `say`."""
        listed = [{"name": key, "type": 3, "value": value} for key, value in options.items()]
        data = {"id": str(next(self._ids)), "name": name, "type": 1, "options": listed}
        if file:
            upload = self._upload(*file)
            listed.append({"name": "file", "type": 11, "value": upload["id"]})
            data["resolved"] = {"attachments": {upload["id"]: upload}}
        where = _channel(guild or self.guilds[0]) | (channel or {})
        return await self._interact(2, data, member, guild, channel=where)

    async def click(self, custom_id, member=MEMBER, guild=None):
        """On a message that holds that button, as discord.py looks for it there."""
        button = {"type": 2, "style": 1, "label": "Press", "custom_id": custom_id}
        message = self._message({"components": [{"type": 1, "components": [button]}]})
        data = {"custom_id": custom_id, "component_type": 2}
        return await self._interact(3, data, member, guild, message=message)

    async def submit(self, custom_id, value, member=MEMBER, guild=None):
        row = {"type": 18, "component": {"type": 4, "custom_id": "rating", "value": value}}
        return await self._interact(5, {"custom_id": custom_id, "components": [row]}, member, guild)

    async def drop_gateway(self, code=4000):
        await self._shards[0].close(code=code)

    def _socket_of(self, guild):
        return self._shards[(guild >> 22) % self._shard_count]

    @property
    def _shards_needed(self):
        return math.ceil(len(self.guilds) / self.most_on_a_shard)

    async def _interact(self, kind, data, member, guild, **extra):
        interaction, guild = next(self._ids), guild or self.guilds[0]
        await self._dispatch(
            self._socket_of(guild),
            "INTERACTION_CREATE",
            {
                "id": str(interaction),
                "application_id": str(BOT),
                "type": kind,
                "token": f"interaction-token-{interaction}",
                "version": 1,
                "data": data,
                "guild_id": str(guild),
                "channel": _channel(guild),
                **extra,
                "member": _member(member) | {"permissions": "8" if member == OWNER else "0"},
                "attachment_size_limit": 10 * 2**20,
            },
        )
        return interaction

    def _upload(self, name, content):
        key = str(next(self._ids))
        self._uploads[key], url = content, f"http://{self._host}/attachments/{key}"
        return {"id": key, "filename": name, "size": len(content), "url": url, "proxy_url": url}

    async def _download(self, request):
        fault = self.before("GET", request.path.lstrip("/"))
        content = self._uploads[request.match_info["id"]]
        return _failed(request, fault) if fault else web.Response(body=content)

    def _message(self, payload, author=BOT):
        return {
            "id": str(next(self._ids)),
            "channel_id": str(CHANNEL),
            "author": _user(author),
            "timestamp": _NOW,
            "edited_timestamp": None,
            "type": 0,
            "content": "",
            **dict.fromkeys(("tts", "mention_everyone", "pinned"), False),
            **{key: [] for key in ("mentions", "mention_roles", "attachments", "embeds")},
            **payload,
        }

    async def _dispatch(self, socket, event, data):
        await socket.send_json({"op": 0, "t": event, "s": next(self._sequence), "d": data})

    async def _gateway(self, request):
        socket = web.WebSocketResponse()
        await socket.prepare(request)
        await socket.send_json({"op": 10, "d": {"heartbeat_interval": 41250}})
        async for frame in socket:
            sent = json.loads(frame.data)
            if sent["op"] == 1:
                await socket.send_json({"op": 11})
            elif sent["op"] == 6:
                self._shards[int(sent["d"]["session_id"])] = socket
                await self._dispatch(socket, "RESUMED", {})
                self.logins += 1
            elif (
                sent["op"] == 2
                and sent["d"]["intents"] & _MESSAGE_CONTENT
                and not self.allows_message_content
            ):
                await socket.close(code=4014)
            elif sent["op"] == 2:
                await self._identify(socket, *sent["d"].get("shard", (0, 1)))
        return socket

    async def _identify(self, socket, shard, count):
        if count < self._shards_needed:
            await socket.close(code=4011)
            return
        self._shards[shard], self._shard_count = socket, count
        own = [each for each in self.guilds if (each >> 22) % count == shard]
        ready = {
            "v": 10,
            "guilds": [{"id": str(each), "unavailable": True} for each in own],
            "shard": [shard, count],
            "session_id": str(shard),
            "resume_gateway_url": self.env["DISCORD_GATEWAY_URL"],
            "user": _user(BOT),
            "application": {"id": str(BOT), "flags": 0},
        }
        await self._dispatch(socket, "READY", ready)
        for each in own:
            await self._dispatch(socket, "GUILD_CREATE", _guild(each))
        self.logins += 1

    async def _rest(self, request):
        path, payload, files = request.match_info["path"], {}, {}
        sizes = []
        if request.content_type == "multipart/form-data":
            form = await request.post()
            payload = json.loads(form["payload_json"])
            for each in (each for name, each in form.items() if name.startswith("files")):
                content = each.file.read()
                files[each.filename] = content if self.keeps_files else b""
                sizes.append(len(content))
        elif request.can_read_body:
            payload = await request.json()
        if faults := faults_in(request.method, path, payload or None, sizes):
            self.malformed += faults
            return _json({"message": "Invalid Form Body", "code": 50035}, 400)
        if fault := self.before(request.method, path):
            return _failed(request, fault)
        is_webhook = path.startswith(("webhooks", "interactions"))
        if is_webhook and self.tokens_expired:
            return _json({"message": "Unknown Webhook", "code": 10015}, 404)
        if not is_webhook and request.headers.get("Authorization") != f"Bot {TOKEN}":
            return _json({"message": "401: Unauthorized", "code": 0}, 401)
        if files and self.refuses_files:
            return _json({"message": "Request entity too large", "code": 40005}, 413)
        response = self._route(request.method, path.split("/"), payload, files)
        if fault := self.after(request.method, path):
            return _failed(request, fault)
        await asyncio.sleep(0)
        return response

    def _route(self, method, parts, payload, files):
        match method, parts:
            case "GET", ["users", "@me"]:
                return _json(_user(BOT))
            case "GET", ["oauth2", "applications", "@me"]:
                flags = {"bot_public": True, "bot_require_code_grant": False, "flags": 1 << 19}
                return _json(
                    {
                        "id": str(BOT),
                        "name": "guesselo",
                        "description": "",
                        "icon": None,
                        "verify_key": "",
                        "owner": _user(OWNER),
                        **flags,
                    }
                )
            case "GET", ["gateway", "bot"]:
                shards = {"shards": self._shards_needed, "session_start_limit": {}}
                return _json({"url": self.env["DISCORD_GATEWAY_URL"], **shards})
            case "PUT", ["applications", _, "commands"]:
                self.syncs += 1
                return _json([])
            case "POST", ["users", "@me", "channels"]:
                member = int(payload["recipient_id"])  # Their id serves as the channel's too.
                return _json({"id": str(member), "type": 1, "recipients": [_user(member)]})
            case "POST", ["channels", _, "typing"]:
                self.typing += 1
                return web.Response(status=204)
            case "GET", ["channels", channel, "messages"]:
                own = [each for each in self.messages.values() if each["channel"] == int(channel)]
                return _json([self._view(each) for each in reversed(own)])
            case "POST", ["channels", channel, "messages"]:
                if earlier := self._with_nonce(payload):
                    return _json(self._view(earlier))
                reply_to = int(payload.get("message_reference", {}).get("message_id", 0))
                message_id = next(self._ids)
                self.messages[message_id] = {
                    "id": message_id,
                    "reply_to": reply_to,
                    "nonce": payload.get("nonce"),
                    "channel": int(channel),
                    "posted_at": time.time(),
                }
                return self._write(self.messages[message_id], payload, files)
            case "PATCH", ["channels", _, "messages", message_id] if (
                int(message_id) in self.messages
            ):
                return self._write(self.messages[int(message_id)], payload, files)
            case "DELETE", ["channels", _, "messages", message_id]:
                self.messages.pop(int(message_id), None)
                return web.Response(status=204)
            case "PUT" | "DELETE", ["guilds", _, "members", member, "roles", role]:
                change = self.roles.add if method == "PUT" else self.roles.discard
                change((int(member), int(role)))
                return web.Response(status=204)
            case "POST", ["interactions", interaction, _, "callback"]:
                self.callbacks[int(interaction)] = payload | {"at": time.monotonic()}
                return _json({"interaction": {"id": interaction, "type": 2}})
            case _, ["webhooks", _, token, *_]:
                if int(token.split("-")[-1]) not in self.callbacks:  # Never acknowledged.
                    return _json({"message": "Unknown Webhook", "code": 10015}, 404)
                original = self.originals.setdefault(
                    int(token.split("-")[-1]), {"id": next(self._ids)}
                )
                return self._write(original, payload, files)
        return _json({"message": "Unknown Message", "code": 10008}, 404)

    def _with_nonce(self, payload):
        if not (self.remembers_nonces and payload.get("enforce_nonce")):
            return None
        return next((each for each in self.posted() if each["nonce"] == payload["nonce"]), None)

    def _write(self, message, payload, files):
        message.update(content=payload.get("content"), payload=payload, at=time.monotonic())
        message["files"] = files or message.get("files", {})
        return _json(self._view(message))

    def _view(self, message):
        attachments = [
            {"id": str(message["id"]), "filename": name, "size": 1, "url": "", "proxy_url": ""}
            for name in message["files"]
        ]
        seen = {"id": str(message["id"]), "content": message["content"], "attachments": attachments}
        if reply_to := message.get("reply_to"):
            channel = str(message["channel"])
            seen["message_reference"] = {"message_id": str(reply_to), "channel_id": channel}
        return self._message(seen)

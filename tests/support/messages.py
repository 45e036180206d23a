"""What a curious member could read in one of simcord's messages."""

import io
import json
import re

from PIL import Image


async def readable_text(message):
    """Countdowns are left out, since their digits may spell any rating."""
    components = [part if isinstance(part, dict) else part.to_dict() for part in message.components]
    texts = [message.content, json.dumps(components)]
    for file in message.attachments:
        data = await file.read()
        is_table = file.filename.endswith(".csv")
        texts += [file.filename, file.description or ""]
        texts.append(data.decode() if is_table else str(Image.open(io.BytesIO(data)).info))
    return re.sub(r"<t:[^>]*>", "", " ".join(texts))

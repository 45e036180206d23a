"""A member's record and badges."""

from bot.features.seasons.rules.badges import BULLSEYE_WITHIN, Badge, Feat, badges, next_badge
from bot.features.seasons.rules.boards import Record

# Each takes the badge's level.
_BADGES = {
    Feat.CHAMPION: "🏆 Champion ×{}",
    Feat.BULLSEYES: "🎯 Bullseye ×{}",
    Feat.MODEL_BEATEN: "🤖 Beat the model {} in a row",
    Feat.STREAK: "🔥 {}-day streak",
    Feat.ROUNDS: "♟️ {} rounds",
}


def figures(record: Record) -> list[str]:
    (own, model), (wins, ties, losses), bias = record.mean_errors, record.against_model, record.bias
    lean = f"{abs(bias)} too {'high' if bias > 0 else 'low'}" if bias else "none"
    return [
        f"Mean error: {own} (the model, on the same rounds: {model})",
        f"Bias: {lean}",
        f"Against the model: won {wins}, tied {ties}, lost {losses}",
        f"Daily streak: {record.streak}",
    ]


def badge_lines(record: Record) -> list[str]:
    won, coming = badges(record), next_badge(record)
    lines = [f"**Badges:** {' · '.join(map(_named, won))}"] if won else []
    notes = [f"Next: {_named(coming)}."] if coming else []
    if any(each.feat is Feat.BULLSEYES for each in won):
        notes.append(f"A bullseye is a guess within {BULLSEYE_WITHIN}.")
    return lines + [f"-# {' '.join(notes)}"] * bool(notes)


def _named(badge: Badge) -> str:
    return _BADGES[badge.feat].format(badge.level).removesuffix(" ×1")

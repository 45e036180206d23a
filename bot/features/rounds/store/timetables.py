"""When rounds open and close."""

from bot.core.storage.schedule import HOUR, Timetable

LIVE_DEADLINES = Timetable("rounds", "deadline", "state = 'open' AND day IS NULL", 2 * HOUR)
NEXT_ROUNDS = Timetable("series", "next_at", "live", HOUR)
# A day has 25 hours when the clocks go back.
DAILY_DEADLINES = Timetable("rounds", "deadline", "state = 'open' AND day IS NOT NULL", 26 * HOUR)
DAILY_GAMES = Timetable("guilds", "next_daily", "left_at IS NULL", 26 * HOUR)
WAITING_ROUNDS = Timetable("waiting_rounds", "next_at", "TRUE", HOUR)
WEEKLY_SERIES = Timetable("guilds", "next_series", "left_at IS NULL", 8 * 24 * HOUR)

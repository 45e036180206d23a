import pytest

from games.game import TimeControl
from games.pgn import read_game


def game(control, site="?", first=""):
    return read_game(f'[Site "{site}"]\n[TimeControl "{control}"]\n1. e4 {first} e5 1-0')


AS_PEOPLE_WRITE = {
    (180, 2): ["3+2", "3|2", "3 | 2", "3 + 2", "3m+2s", "3'+2''", "3 min + 2 sec", "180+2", "3/2"],
    (300, 0): ["5 min", "5min", "5+0", "5:00", "5'", "Blitz 5 minutes", "300", "300 sec", "5 мин"],
    (30, 0): ["½+0", "1/2+0", "0.5+0", "30 sec", "30s", "0:30"],
    (600, 0): ["10", "10 min", "10|0", "10:00", "00:10:00", "Rapid (10 min)", "G/10", "10 Minuten"],
    (900, 10): [
        *("15+10", "15 mins + 10 secs increment", "15 min, 10 sec inc", "15:00+10", "15min10sec"),
        *("15 minutes with a 10-second increment", "15 min + 10 sec per move", "G15+10", "15-10"),
        *("15 inc 10", "15m 10s", "15:00+0:10", "15 10", "15＋10", "15 minutos + 10 segundos"),
    ],
    (1500, 10): ["25'+10\\\"", "25’+10”", "G/25;+10", "Game/25 inc/10", "25 мин + 10 сек"],
    (2700, 5): [
        "45+5",
        "2700d5",
        "G/45;d5",
        "G/45 d/5",
        "G45d5",
        "45 min, 5 sec delay",
        "SD/45 d5",
    ],
    (3600, 0): ["1 hour", "1h", "60 min", "1:00:00", "G/60", "60 minutes each", "one hour"],
    (5400, 30): [
        *("90+30", "5400+30", "40/5400+30:1800+30", "40/90+30, SD/30+30", "1h30+30s", "1:30+30"),
        *(
            "90 min/40 moves + 30 min + 30 sec/move",
            "1 hour 30 minutes + 30 seconds",
            "1.5h+30s",
            "1½ hours + 30s",
            "G/90;inc/30",
        ),
        *("90'/40+30'+30''", "40 moves in 90 minutes, then 30 minutes, 30 seconds increment"),
        *("90 Minuten für 40 Züge + 30 Sekunden", "40/90 SD/30 inc30", "1:30:00+30", "90+30+30"),
    ],
    (7200, 0): ["40/120, SD/60", "2 hours", "40/7200:3600", "40/2h, 20/1h", "40/2, SD/1"],
}


@pytest.mark.parametrize(
    ("written", "clock"),
    [(written, clock) for clock, forms in AS_PEOPLE_WRITE.items() for written in forms],
)
def test_as_people_write_them(written, clock):
    assert game(written).time_control == TimeControl(*clock)


@pytest.mark.parametrize(
    ("written", "days"),
    [
        *(("1/86400", 1), ("1 in 5 days", 5), ("3 days per move", 3), ("24 hours per move", 1)),
        *(("1 move every 2 days", 2), ("daily", 0), ("7d", 7), ("3 Tage", 3), ("1 week", 7)),
    ],
)
def test_days_a_move(written, days):
    assert game(written).time_control == TimeControl(days * 86400, daily=True)


@pytest.mark.parametrize(
    ("site", "written", "control"),
    [
        ("lichess.org", "15+0", TimeControl(15)),
        ("lichess.org", "0+1", TimeControl(0, 1)),
        ("lichess.org", "5+3", TimeControl(300, 3)),
        ("lichess.org", "-", TimeControl(0, daily=True)),
        ("Chess.com", "10", TimeControl(10)),
        ("Chess.com", "10|0", TimeControl(600)),
        ("Chess.com", "15+10", TimeControl(900, 10)),
        ("Chess.com", "120+1", TimeControl(120, 1)),
        ("?", "60+0", TimeControl(60)),
        ("Riverton", "60+0", TimeControl(3600)),
        ("Riverton", "180+2", TimeControl(180, 2)),
        ("Riverton", "-", None),
    ],
)
def test_the_place_tells_minutes_from_seconds(site, written, control):
    assert game(written, site).time_control == control


@pytest.mark.parametrize(
    ("written", "clock", "seconds"),
    [("60+0", "1:00:00", 3600), ("120+12", "0:02:00", 120), ("15+0", "0:00:15", 15)],
)
def test_the_first_clock_tells_minutes_from_seconds(written, clock, seconds):
    assert game(written, first=f"{{[%clk {clock}]}}").time_control.initial == seconds


@pytest.mark.parametrize("written", ["1/30", "whenever", "Blitz"])
def test_one_that_cannot_be_read_is_pointed_out(written):
    assert game(written).time_control is None
    assert "could not read the time control" in game(written).notes[0]


@pytest.mark.parametrize("written", ["?", "-", "", "0", "0+0"])
def test_a_blank_one_is_not(written):
    assert game(written).notes == ()

import pytest

from bot.core.storage import deletion, departures
from bot.features.duels.rules import CHALLENGE_SECONDS, MODEL_DUEL, STREAK, Ending, Side
from bot.features.duels.service import duels, scores
from bot.features.hosting.service import moderating
from bot.features.pool.service import secrecy
from bot.features.rounds.rules.guesses import MODEL_ID
from bot.features.rounds.rules.modes import PRACTICE
from bot.features.rounds.service import rounds
from bot.features.rounds.store import rounds as stored_rounds
from bot.features.servers.rules.options import Options
from games.errors import InputError
from tests.support.gateway import CHANNEL
from tests.support.table import GUILD, NOW, advance, board, column

ANN, BOB, CY = Side(7001, "Annabel"), Side(7002, "Bobby"), Side(7003, "Cyril")


def challenge(run, challenger=ANN, rival=BOB, games=1, guild=GUILD):
    return run(duels.challenge, guild, CHANNEL, challenger, rival, Options(rounds=games), NOW).duel


def begin(run, *terms, **more):
    offer = challenge(run, *terms, **more)
    duel = run(duels.accept, offer.id, offer.rival.member, None, NOW)
    advance(run, NOW)
    return duel, run(stored_rounds.latest_in_series, duel.series)


def guess(run, round_, side, miss):
    return run(rounds.guess, round_.id, side.member, side.name, round_.answer + miss, NOW)[0]


def records(run, side, guild=GUILD):
    found = run(duels.career, guild, side.member).records
    return {each.rival.member: (each.wins, each.draws, each.losses) for each in found}


def test_a_head_to_head_counts_both_ways_round_and_stays_in_its_server(run):
    for challenger, rival, misses in ((ANN, BOB, (5, 9)), (BOB, ANN, (9, 5)), (BOB, ANN, (5, -5))):
        _, round_ = begin(run, challenger, rival)
        for side, miss in zip((challenger, rival), misses, strict=True):
            guess(run, round_, side, miss)
    duel, _ = begin(run)
    run(duels.resign, duel.id, ANN.member, NOW)
    deserted, round_ = begin(run)
    guess(run, round_, ANN, 0)
    advance(run, round_.deadline)
    assert run(duels.rivalry, deserted.id).duel.ending is Ending.DESERTED
    assert records(run, ANN) == {BOB.member: (2, 1, 1)}
    assert records(run, BOB) == {ANN.member: (1, 1, 2)}
    assert records(run, ANN, GUILD + 1) == {}
    assert board(run) == {} and run(moderating.history_page, GUILD, 0) == []
    with pytest.raises(InputError, match="no round"):
        run(rounds.void, GUILD, round_.id, NOW)


def test_an_export_holds_practice_but_no_streak(run):
    practice = guess(
        run, run(rounds.start, PRACTICE, GUILD, None, ANN.member, Options(), NOW), ANN, 0
    )
    guess(
        run, run(duels.play_the_model, STREAK, GUILD, ANN.member, ANN.name, Options(), NOW), ANN, 0
    )
    ((exported, (made,)),) = run(moderating.history_page, GUILD, 0)
    assert (exported.id, made.name) == (practice.id, ANN.name)


def test_who_may_answer_a_challenge_and_until_when(run):
    offer = challenge(run)
    for member, now, refusal in (
        (ANN.member, NOW, "for Bobby to accept"),
        (CY.member, NOW, "someone else's"),
        (BOB.member, NOW + CHALLENGE_SECONDS, "run out"),
    ):
        with pytest.raises(InputError, match=refusal):
            run(duels.accept, offer.id, member, None, now)
    waiting = challenge(run, CY, ANN)
    run(duels.accept, offer.id, BOB.member, None, NOW)
    with pytest.raises(InputError, match="already accepted"):
        run(duels.accept, offer.id, BOB.member, None, NOW)
    with pytest.raises(InputError, match="You are in a duel"):
        run(duels.accept, waiting.id, ANN.member, None, NOW)
    with pytest.raises(InputError, match="Bobby is not free"):
        challenge(run, CY, BOB)
    run(moderating.bar, GUILD, CY.member, None)
    with pytest.raises(InputError, match="barred"):
        challenge(run, CY, Side(7004, "Di"))
    advance(run, NOW + CHALLENGE_SECONDS)
    assert column(run, "SELECT id FROM duels") == [offer.id]


def test_looking_the_game_up_loses_it(run):
    duel, round_ = begin(run, games=3)
    for side in (ANN, BOB):
        guess(run, round_, side, 0)
    advance(run, NOW + 10)
    round_ = run(stored_rounds.latest_in_series, duel.series)
    assert run(secrecy.note_asked_about, run(rounds.report_of, round_).game, ANN.member)
    guess(run, round_, ANN, 0)
    guess(run, round_, BOB, 400)
    assert [each.wins for each in run(duels.rivalry, duel.id).duel.sides] == [0, 1]


def test_a_duel_that_runs_out_of_games_does_not_count(run):
    duel, round_ = begin(run, games=3)
    guess(run, round_, ANN, 0)
    guess(run, round_, BOB, 9)
    run(lambda db: db.execute("UPDATE pool SET ready = -1 WHERE used IS NULL"))
    advance(run, NOW + 200)
    assert run(duels.rivalry, duel.id).duel.ending is Ending.STOPPED and records(run, ANN) == {}
    assert column(run, "SELECT subject FROM outbox WHERE kind = 'duel-ending'") == [duel.id]


def test_a_streak_is_taken_up_again_and_its_best_outlasts_the_server(run):
    def play(guild):
        return run(duels.play_the_model, STREAK, guild, ANN.member, ANN.name, Options(), NOW)

    first = play(GUILD)
    assert play(GUILD + 1).id == first.id
    guess(run, first, ANN, 0)
    for is_last in (False, False, True):  # A game that is left to run out is lost.
        round_ = play(GUILD)
        advance(run, round_.deadline)
        with pytest.raises(InputError, match="closed" if is_last else "where you left off"):
            guess(run, round_, ANN, 0)
    rivalry = run(scores.rivalry_in, round_.series)
    assert (rivalry.duel.played, rivalry.duel.lives, rivalry.best_streak) == (4, 0, None)
    while run(departures.delete_a_bite, GUILD):
        pass
    again = guess(run, play(GUILD + 1), ANN, 0)
    assert again.position == 1 and run(scores.rivalry_in, again.series).best_streak == 1


def test_forgetting_a_member_leaves_nothing_of_their_duels(run):
    _, round_ = begin(run)
    guess(run, round_, ANN, 0)
    guess(run, round_, BOB, 9)
    guess(
        run,
        run(duels.play_the_model, MODEL_DUEL, GUILD, ANN.member, ANN.name, Options(), NOW),
        ANN,
        0,
    )
    assert records(run, ANN) == {BOB.member: (1, 0, 0), MODEL_ID: (1, 0, 0)}
    run(duels.play_the_model, STREAK, GUILD, ANN.member, ANN.name, Options(), NOW)
    challenge(run, CY, ANN)
    _, in_play = begin(run, BOB, ANN)
    run(deletion.forget_member, ANN.member)
    tables = column(run, "SELECT name FROM sqlite_master WHERE type = 'table'")
    rows = run(lambda db: [row for each in tables for row in db.execute(f"SELECT * FROM {each}")])
    assert not [tuple(row) for row in rows if {ANN.member, ANN.name} & set(row)]
    with pytest.raises(InputError, match="no longer exists"):
        guess(run, in_play, BOB, 0)
    assert begin(run, BOB, CY)

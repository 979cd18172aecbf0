"""`tide archive play`, through a pipe (REQ-TIDAL-14 and 57)."""

import json
import random
import shutil
import signal
import subprocess
import sys
from pathlib import Path

import pytest

from tests.archive.toys import TRACES, edited, laid_out
from tide.archive.ways import Selection
from tide_cli.render.screen import Screen
from tide_cli.render.terminal import render_terminal
from tide_cli.reports.archive.board import discard_chooser

# Seed 2 deals Explore 4 and 3, which clear Drowned Index 13. Mark the Shelf is then boon 1.
TO_THE_CHOOSER = "4 13\n3\n13\n1\n31\n"
END = {"type": "EndTurn"}


def logged(name="archive-2.json"):
    return json.loads(Path(name).read_text())["actions"]


@pytest.fixture
def play(run):
    return lambda *arguments, typed="": run("archive", "play", *arguments, stdin=typed)


def test_a_boon_is_chosen_and_puts_a_discard_on_top_of_the_deck(play, run):
    result = play("--seed", 2, typed=TO_THE_CHOOSER + "4\n")
    assert "The Reading Room: choose a boon" in result.out
    assert "Put Explore [4] on top of the deck." in result.words
    states = run("archive", "replay", "archive-2.json", "--format", "json").json["states"]
    assert states[-1]["playerDraw"][0] == "4:Explore"


def test_the_chooser_shows_name_cost_and_state_in_the_piles_order():
    state = laid_out(discard=["Summon Door", "Med Kit", "Sprint"])
    door, kit, sprint = state.player_discard
    state = state._replace(player_discard=(door, kit._replace(modified=True), sprint))
    lines = render_terminal(discard_chooser(state, Selection(1, 1, True)), Screen(width=200))
    assert [" ".join(line.split()[:5]) for line in lines if line.strip()][1:] == [
        "No. Card Energy State Effect",
        "0 Summon Door 6 exhausts",
        "1 Med Kit 0 modified",
        "2 Sprint 1 - Either",
    ]


def test_the_order_of_choosing_is_kept(play, write):
    path = write(edited("min = 1, max = 1", "min = 1, max = 2"))
    play("--seed", 2, "--world", path, typed=TO_THE_CHOOSER + "4 4\n9\n4, 3\n")
    assert logged()[-1]["recallIds"] == ["4", "3"]


def test_the_board_says_what_the_tide_will_return(play):
    words = play("--seed", 1, typed="e\n").words
    assert "If the turn ends now, the tide returns Explore [4] (passive: latest). > e" in words
    assert "End the turn. The tide returns Explore [4] (passive: latest)." in words


@pytest.mark.parametrize(
    ("typed", "words"),
    [
        ("99", "Card 99 is not in the hand"),
        ("14", "To discard it, type d 14"),
        ("d 4", "Explore is a player card"),
        ("7 14", "Med Kit cannot be played on 14"),
        ("4\nc", "Cancelled"),
        ("4\n7", "Type 1 number out of 14 and 15"),
        ("u", "nothing to undo"),
        ("dance", "h for help"),
        ("h", "Tidal Memory"),
        ("p", "The discard pile is empty"),
        ("r summon", "Summon Door 6 energy. Shuffle Door into the world deck. Exhausts."),
        ("read 14", "Drowned Index A hazard, cleared by 4 progress."),
        ("r dorr", 'Did you mean "Door"?'),
        ("deck", "Adrenaline 1 - - 0 Discard"),
    ],
)
def test_a_slip_or_a_question_is_answered_and_changes_nothing(play, typed, words):
    result = play("--seed", 1, typed=typed + "\n")
    assert (result.status, words in result.words, logged("archive-1.json")) == (0, True, [])


def test_undo_takes_an_action_out_of_the_log(play):
    play("--seed", 2, typed="e\ne\nu\nq\ne\n")
    assert logged() == [END]


def test_any_typing_leads_to_a_log_that_replays(play, run):
    dice = random.Random(1)
    keys = [*map(str, range(36)), *(f"d{n}" for n in range(10, 40)), "", "c", "e", "1", "2", "\x1b"]
    result = play("--seed", 2, typed="\n".join(dice.choices(keys, k=3000)))
    assert (result.status, "Lost in turn" in result.out) == (0, True)
    assert "Lost in turn" in run("archive", "replay", "archive-2.json").out


def test_a_game_resumes_into_its_own_log(play):
    play("--seed", 2, typed="e\n")
    assert "Turn 2," in play("--resume", "archive-2.json", typed="e\n").out
    assert logged() == [END, END]


def test_no_earlier_log_or_trace_is_replaced(play):
    play("--seed", 2, typed="e\n")
    assert "archive-2-2.json" in play("--seed", 2).err
    assert play("--seed", 2, "--log", "archive-2.json").status == 2
    assert "archive-2-3.json" in play("--resume", "archive-2.json", "--policy", "greedy").err
    assert logged() == [END]
    trace = TRACES / "greedy-0002.json"
    assert play("--resume", shutil.copy(trace, "t.json")).status == 0
    assert Path("t.json").read_bytes() == trace.read_bytes()


def test_a_changed_world_is_named_as_the_cause(play, run, write):
    play("--seed", 2, "--world", write(edited()), typed="e\n")
    write(edited("cost = 2", "cost = 3"))
    replay = "archive", "replay", "archive-2.json", "--world", "world.toml"
    for result in play("--resume", "archive-2.json", "--world", "world.toml"), run(*replay):
        assert result.status == 1
        assert "world.toml differs in card Wandering Stacks" in result.words
    assert run(*replay, "--ignore-changes").status == 0


def test_a_log_of_another_world_says_which(play, run, write):
    play("--seed", 2, "--world", write(edited("cost = 2", "cost = 3")))
    assert "with --world world.toml" in run("archive", "replay", "archive-2.json").words


@pytest.mark.parametrize("policy", ["greedy", "random"])
def test_a_bot_plays_the_game_that_simulate_counts(play, run, policy):
    assert f"Policy {policy}" in play("--seed", 2, "--policy", policy).words
    table = run(
        "archive", "simulate", "--seed", 2, "--games", 1, "--policy", policy, "--format", "csv"
    )
    header, row = (line.split(",") for line in table.out.splitlines())
    assert row[header.index("actions")] == str(len(logged()))


@pytest.mark.skipif(sys.platform == "win32", reason="sends a POSIX signal")
def test_ctrl_c_saves_the_game(tmp_path):
    # A shell starts background jobs with Ctrl-C ignored, and the child would inherit that.
    script = (
        "import signal; signal.signal(signal.SIGINT, signal.default_int_handler);"
        "from tide_cli.app import main; main(['archive', 'play', '--seed', '2'])"
    )
    pipes = dict.fromkeys(("stdin", "stdout", "stderr"), subprocess.PIPE)
    with subprocess.Popen([sys.executable, "-c", script], cwd=tmp_path, text=True, **pipes) as game:
        game.stdin.write("e\n")
        game.stdin.flush()
        assert any(line.startswith("Turn 2") for line in game.stdout)
        game.send_signal(signal.SIGINT)
        assert (game.wait(), "--resume archive-2.json" in game.stderr.read()) == (130, True)
    assert logged(tmp_path / "archive-2.json") == [END]

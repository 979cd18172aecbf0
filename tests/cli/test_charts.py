"""Charts, in characters and on the web page: each mark is where its figure says."""

import re
from fractions import Fraction
from xml.etree import ElementTree

import pytest

import tide
from tests.worlds import EXAMPLES
from tide_cli.render.blocks import Curve, Point, Series, Sliders, Text
from tide_cli.render.html import render_html
from tide_cli.render.markdown import render_markdown
from tide_cli.render.scale import round_scale
from tide_cli.render.screen import Screen
from tide_cli.render.terminal import render_terminal

POINTS = [
    Point("1h", 1, 0, "0d"),
    Point("2h", 2, 4, "4d", interval=(2, 6), is_marked=True),
    Point("3h", 3, None, "<rejected>"),
    Point("4h", 4, 8, "8d"),
]
CURVE = Curve("gap", "Wait", [Series("", POINTS)], "{:g}d".format, target=(None, 6))
HTML = ("--format", "html")


def charts(page, kind):
    """The SVG of each chart of a kind."""
    found = re.findall(rf'class="chart {kind}".*?(<svg.*?</svg>)</div>', page, re.DOTALL)
    return [*map(ElementTree.fromstring, found)]


def number(element, name):
    return float(element.get(name).removesuffix("%"))


def read_off(chart, along):
    """A function from a place on a chart to the value that its axis gives that place."""
    names = [each for each in chart.iter("text") if each.get("class", "").split()[:1] == ["axis"]]
    anchor = "middle" if along == "x" else "end"
    (first, low), *_, (last, high) = (
        (number(name, along), float(name.text.rstrip("%d")))
        for name in names
        if name.get("text-anchor") == anchor
    )
    return lambda place: low + (place - first) / (last - first) * (high - low)


def test_a_curve_in_characters_has_its_points_its_gap_and_its_target():
    assert "".join(render_terminal([CURVE], Screen(width=36, ascii=True))).splitlines() == [
        "Wait",
        "8d +                               *",
        "   |",
        "6d + -------------------------------",
        "   |",
        "4d +          .@",
        "   |        ..",
        "2d +     ...",
        "   |   ..",
        "0d + *.",
        "   +-+---------+---------+---------+",
        "    1h        2h        3h        4h",
        "gap   @ today   - target: at most 6d",
    ]


def test_text_leaves_out_what_is_for_the_web():
    sliders = Sliders({"gap": ["1h"]}, lambda _: [Text("inside")], ("1h",))
    page = [Text("said"), sliders, Curve("", "", CURVE.series, str, in_text=False)]
    assert [*render_terminal(page, Screen())] == [*render_markdown(page)] == ["said\n"]


@pytest.mark.parametrize(
    ("values", "unit", "spell", "names"),
    [
        ([0.31, 0.74], 0.01, "{:.0%}", ["20%", "40%", "60%", "80%"]),
        ([30, 50], 24, "{:g}h", ["30h", "36h", "42h", "48h", "54h"]),
        ([-3, 4], 1, "{:g}", ["-4", "-2", "0", "2", "4"]),
        ([3, 4], 1, "{:.0f}", ["3", "4"]),
        ([7, 7], 1, "{:g}", ["7"]),
    ],
)
def test_ticks_are_round_and_hold_the_values(values, unit, spell, names):
    assert [name for _, name in round_scale(values, spell.format, unit, 4).ticks] == names


def test_a_curve_on_the_web_reads_true_against_its_axis():
    (chart,) = charts("".join(render_html([CURVE], "")), "curve")
    value, dots = read_off(chart, "y"), chart.findall(".//svg")
    assert [value(number(dot, "y")) for dot in dots] == pytest.approx([0, 4, 8], abs=0.01)
    ends = re.match(r"M-3 (\S+)h6m-3 0V(\S+?)m", dots[1].find("path").get("d")).groups()
    whisker = [value(number(dots[1], "y") + float(end)) for end in ends]
    target = value(number(chart.find("rect[@class='target']"), "y"))
    assert [*whisker, target] == pytest.approx([2, 6, 6], abs=0.01)
    assert len(chart.findall("g/line")) == len(chart.findall(".//*[@class='marked']")) == 1


@pytest.mark.parametrize(
    "call",
    [
        ("recurrence", "--seed", 1, "--rounds", 50),
        ("odds", "--wait", "9d", "--seeds", 30),
        ("odds", "--fairness", "--seeds", 30),
        ("archive", "simulate", "--games", 6, "--mistakes", 0.6),
    ],
)
def test_a_sampled_bar_is_as_long_as_it_says_and_lies_in_its_interval(run, call):
    (chart,) = charts(run(*call, *HTML).out, "bars")
    value, widths = read_off(chart, "x"), []
    for row in chart.findall("g"):
        said = float(row.find("text[@x='100%']").text.rstrip("%"))
        length = value(number(row.find("rect"), "width"))
        low, high = (value(number(row.find("line"), end)) for end in ("x1", "x2"))
        assert low <= length == pytest.approx(said, abs=0.51)
        assert length <= high
        widths.append(high - low)
    assert max(widths) > 0.5


def test_the_intervals_of_a_histogram_hold_the_exact_share_about_19_times_in_20():
    # Of three lands, one is back at the longest wait if it opens a round and closes the next.
    world, longest = tide.preset("mvp"), 15 * 86_400
    exact = tide.odds(world, wait=longest - 1, seeds=30)
    share = exact.wait.chance.fair
    samples = (tide.recurrence(world, seed=seed, rounds=60).observed for seed in range(40))
    spans = [each.interval(1 - each.overall.share_up_to(longest - 1)) for each in samples]
    assert isinstance(share, Fraction)
    assert sum(low <= share <= high for low, high in spans) >= 38
    low, high = exact.wait.lengths.interval(longest - 1, None)
    assert (low, high) == pytest.approx((exact.wait.chance.low, exact.wait.chance.high), abs=0.01)


def test_tune_plots_each_rows_share_against_its_wait(run):
    players = ("--players", EXAMPLES / "players.toml")
    call = ("tune", "--at", "2027-01-01", *players, "--window", "40h,60h", "--gap", "20h")
    (chart,) = charts(run(*call, *HTML).out, "curve")
    tuned, share, days = run(*call, "--format", "json").json, *(read_off(chart, a) for a in "yx")
    for dot, row in zip(chart.findall(".//svg"), [tuned["today"], *tuned["rows"]], strict=False):
        assert dot.find("text").text == str(row["row"] or "today")
        assert share(number(dot, "y")) == pytest.approx(100 * row["score"], abs=0.1)
        assert days(number(dot, "x")) == pytest.approx(row["worst_case"] / 86_400, abs=0.01)


def test_a_week_has_a_cell_for_each_hour_and_the_fullest_is_darkest(run):
    call = ("coverage", "--at", "2027-01-01", "--players", EXAMPLES / "players.toml")
    (chart,) = charts(run(*call, *HTML).out, "week")
    hours = [lands for day in run(*call, "--format", "json").json["week"] for lands in day]
    depths = [number(cell, "fill-opacity") for cell in chart.iter("rect")]
    assert [depth == 1 for depth in depths] == [lands == max(hours) for lands in hours]


def test_a_strip_has_each_threat_on_its_day(run):
    (chart,) = charts(run("calendar", "--pacing", *HTML).out, "strips")
    days = [number(threat, "x") * 60 / 100 for threat in chart.findall("rect[title]")]
    assert days == pytest.approx([4.5, 14.5, 24.5, 34.5, 44.5, 54.5], abs=0.01)

"""`hypoweb study analyse`."""

import argparse

import pytest
from pytest import approx
from scipy import stats

from hypoweb.errors import InputError
from studies.management import analysis

PEOPLE = {
    "a": ("control", "1000"),
    "b": ("control", "1100"),
    "c": ("control", "101"),
    "d": ("aided", "1110"),
    "e": ("aided", "11"),
}
FLAGS = ["--participant", "who", "--arm", "arm", "--correct", "ok", "--control", "control"]
WELCH = stats.ttest_ind([3 / 4, 1], [1 / 4, 1 / 2, 2 / 3], equal_var=False)


def table(people=PEOPLE, yes="1", no="0"):
    return "who,arm,item,ok\n" + "".join(
        f'{who},{arm},{item},"{yes if mark == "1" else no}"\n'
        for who, (arm, marks) in people.items()
        for item, mark in enumerate(marks)
    )


@pytest.fixture
def analyse(tmp_path):
    def run(text, *flags):
        (tmp_path / "answers.csv").write_text(text, encoding="utf-8")
        parser = argparse.ArgumentParser()
        analysis.add_arguments(parser)
        return analysis.compute(parser.parse_args([str(tmp_path / "answers.csv"), *FLAGS, *flags]))

    return run


def test_the_command_prints_the_fixed_fields(hypoweb):
    (hypoweb.folder / "answers.csv").write_text(table())

    result = hypoweb.json("study", "analyse", "answers.csv", *FLAGS)

    assert [(arm["name"], arm["n"], arm["accuracy"]) for arm in result["arms"]] == [
        ("control", 3, approx(17 / 36)),
        ("aided", 2, 0.875),
    ]
    assert (result["difference"], result["p"]) == approx((0.875 - 17 / 36, WELCH.pvalue))
    assert result["ci"] == approx(list(WELCH.confidence_interval()))


@pytest.mark.parametrize(
    "words",
    [
        "TRUE False",
        "Yes no.",
        "y N",
        "Correct INCORRECT",
        "right wrong",
        "1.0 0.0",
        "1,000 0,000",
        "WAHR FALSCH",
        "✔️ ✗",
        "100% 0%",
    ],
)
def test_right_and_wrong_are_read_as_people_write_them(analyse, words):
    assert analyse(table(PEOPLE, *words.split())) == analyse(table())


def test_letter_case_row_order_and_an_arm_given_once_change_nothing(analyse):
    header, *rows = (
        table().replace("d,aided,1", "D , Aided,1").replace("a,control,2", "a,,2").splitlines()
    )

    result = analyse("\n".join([header.upper(), *reversed(rows)]), "--control", " CONTROL")

    assert result["findings"] == analyse(table())["findings"]


def test_an_empty_answer_is_reported_and_is_not_a_wrong_one(analyse, capsys):
    result = analyse(table() + "e,aided,2,NA\ne,aided,3,\nf,aided,0,-\n")

    assert (result["p"], result["unanswered"]) == (approx(WELCH.pvalue), 3)
    warnings = capsys.readouterr().err
    assert "rows 19, 20, 21, with no answer" in warnings and '"f", who has no answers' in warnings


def test_several_aided_arms_are_each_compared_with_holms_correction(analyse):
    more = PEOPLE | {"f": ("other", "10"), "g": ("other", "100")}

    result = analyse(table(more), "--item", "item")

    assert [comparison["arm"] for comparison in result["comparisons"]] == ["aided", "other"]
    assert (result["compared"], result["p"]) == ("aided", approx(2 * WELCH.pvalue))
    assert result["comparisons"][0]["items"] == 4


def test_one_person_in_an_arm_gives_a_difference_and_no_test(analyse):
    result = analyse(table({who: PEOPLE[who] for who in "abd"}))

    assert (result["difference"], result["ci"], result["p"]) == (0.375, None, None)
    assert "cannot be computed because" in next(analysis.summarise(result))


@pytest.mark.parametrize(
    ("text", "flags", "message"),
    [
        (
            table() + "a,aided,9,1",
            [],
            r'"a" is in two arms, "control" \(row 2\) and "aided" \(row 19',
        ),
        (table() + "a,control,9,2", [], 'row 19: "2" in "ok" is neither yes nor no'),
        (table() + "a,control,9,0.5", [], '"0.5" in "ok" is neither'),
        (table(no=""), [], "marks no answer as wrong"),
        (table() + ",control,9,1\na,control,9,1", [], "row 19: this answer has no participant"),
        (table() + "z,NA,9,1", [], '"z" has no arm'),
        (table() + "a,control,0,1", ["--item", "item"], "rows 2 and 19: .* twice"),
        (table(), ["--control", "placebo"], 'Choose the control among "control", "aided"'),
        (table({who: PEOPLE[who] for who in "abc"}), [], 'only in the arm "control"'),
        (table({n: (f"arm {n}", "10") for n in range(21)}), [], "21 arms, and the limit is 20"),
        (table(), ["--arm", "WHO"], '"who" is named twice'),
        (table(), ["--arm", "group"], 'no column "group"'),
    ],
    ids=lambda value: value[:30] if isinstance(value, str) and "\n" not in value else "",
)
def test_a_table_that_would_give_a_wrong_number_is_refused(analyse, text, flags, message):
    with pytest.raises(InputError, match=message):
        analyse(text, *flags)

import json
import math

import pytest
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st
from rouge_score.rouge_scorer import RougeScorer
from sklearn import metrics

from byline import Byline, InputError

NEWS = ["women", "politics", "sports", "food & drink"]
with_files = settings(suppress_health_check=[HealthCheck.function_scoped_fixture])
texts = st.lists(st.sampled_from(["Moss", "moss,", "on", "walls", "2nd", "été", "a-b", "\n", "树"])).map(" ".join)


@pytest.fixture
def outputs(file):
    def write(name, task, values):
        rows = [{"id": str(id), "output": value} for id, value in enumerate(values)]
        return file(name, json.dumps({"task": task, "golds": rows}))

    return write


@pytest.fixture
def score(outputs):
    def score(task, golds, predictions):
        return Byline().bench.score(outputs("g.json", task, golds), outputs("p.json", task, predictions))

    return score


@with_files
@given(texts, texts)
def test_rouge_agrees_with_rouge_score(score, gold, prediction):
    reference = RougeScorer(["rouge1", "rougeL"]).score(gold, prediction)
    expected = {"rouge-1": reference["rouge1"].fmeasure, "rouge-L": reference["rougeL"].fmeasure}
    assert score("LaMP_5", [gold], [prediction]) == pytest.approx(expected)


@with_files
@given(st.lists(st.tuples(st.sampled_from(NEWS), st.sampled_from([*NEWS, "Sports", " sports\n", ""])), min_size=1))
def test_accuracy_and_f1_agree_with_scikit_learn(score, pairs):
    golds, predictions = zip(*pairs, strict=True)
    stripped = [prediction.strip() for prediction in predictions]
    all_fifteen = [*NEWS, *map(str, range(11))]
    f1 = metrics.f1_score(golds, stripped, labels=all_fifteen, average="macro", zero_division=0)
    assert score("LaMP_2", golds, predictions) == pytest.approx(
        {"accuracy": metrics.accuracy_score(golds, stripped), "f1": f1}
    )


@with_files
@given(st.lists(st.tuples(st.integers(1, 5), st.floats(0, 9)), min_size=1))
def test_rating_errors_agree_with_scikit_learn(score, pairs):
    golds, predictions = zip(*pairs, strict=True)
    expected = {
        "MAE": metrics.mean_absolute_error(golds, predictions),
        "RMSE": metrics.root_mean_squared_error(golds, predictions),
    }
    assert score("LaMP_3", map(str, golds), map(str, predictions)) == pytest.approx(expected)


def test_a_rating_that_is_no_number_counts_as_the_farthest(score):
    assert score("LaMP_3", "1345", ["good", "", "nan", "5"]) == {"MAE": 9 / 4, "RMSE": math.sqrt(29 / 4)}


@pytest.mark.parametrize(
    ("task", "golds", "predictions", "cause"),
    [
        ("LaMP_5", ["a", "b"], ["a"], "ids do not match"),
        ("LaMP_2", ["comedy", "gardening"], ["comedy", "gardening"], "'gardening'"),
        ("LaMP_3", ["6"], ["6"], "'6'"),
        ("LaMP_9", ["a"], ["a"], "unknown task"),
        ("LaMP_5", [], [], "no outputs"),
    ],
)
def test_what_cannot_be_scored_is_an_error(score, task, golds, predictions, cause):
    with pytest.raises(InputError, match=cause):
        score(task, golds, predictions)


def test_the_command(cli, outputs):
    golds, predictions = outputs("g.json", "LaMP_1", ["[1]", "[2]"]), outputs("p.json", "LaMP_1", ["[1]", "2"])
    assert cli("score", golds, predictions, "--json") == {"accuracy": 0.5, "f1": 0.5}

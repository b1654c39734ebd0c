import json
import random

import pytest
from loopback import prompt_of
from sample import ABSTRACT, INES, RUTH, TOMAS, text_of

from byline import Byline, InputError, Item, NotFoundError, StaleProfileWarning
from byline.models.tokens import estimate_text

THEMES = ["coral reefs", "peat bogs", "glacier melt", "urban foxes", "honey bees", "river silt"]


def planted(size):
    """Two small, old themes, and four large, recent ones."""
    rng = random.Random(size)
    small = [(theme, 2001) for theme in THEMES[:2] for _ in range(4)]
    large = [(THEMES[2 + n % 4], 2020 + n % 3) for n in range(size - len(small))]
    return [
        Item(id=n, date=year, title=f"{theme} of {' '.join(f'{theme[:4]}{k}x' for k in rng.sample(range(12), 4))}")
        for n, (theme, year) in enumerate([*small, *large])
    ]


def texts(profile):
    return [trait.text for trait in profile.traits]


@pytest.mark.parametrize(("size", "calls"), [(50, 4), (5000, 40)])
def test_any_length_costs_few_calls_and_keeps_small_old_themes(byline, size, calls):
    byline.add(planted(size), person="u")
    profile = byline.profile("u")
    assert profile.usage.calls <= calls
    assert {trait.text: trait.former for trait in profile.traits if trait.text in THEMES} == {
        theme: theme in THEMES[:2] for theme in THEMES
    }
    assert byline.timeline("u")["peat bogs"] == {2001: 4}
    assert estimate_text(byline.export_profile("u", "prompt")) < 280


def test_a_former_interest_is_in_a_prompt_only_when_the_input_returns_to_it(byline):
    byline.add(planted(50), person="u")

    def interests(abstract):
        return next(
            line for line in text_of(byline.prompt("title", "u", abstract=abstract)).split("\n") if "Interests" in line
        )

    assert "peat" not in interests("We count foxes.")
    assert interests("We drain a peat bog.").startswith("Interests: peat bogs")


@pytest.mark.parametrize("size", [7, 20, 50])
def test_one_more_paper_costs_one_call_and_no_change_none(byline, size):
    byline.add(planted(50)[-size:], person="u")
    byline.profile("u")
    for year in (2023, 2024):
        byline.add([Item(title=f"Desert locusts in {year}", date=year)], person="u")
        assert [byline.profile("u").usage.calls for _ in range(2)] == [1, 0]
    assert "Desert locusts" in texts(byline.profile("u"))


def test_personalize_says_when_traits_are_stale(group):
    group.profile(INES)
    group.add([Item(title="Hedgerow birds")], person=INES)
    with pytest.warns(StaleProfileWarning):
        group.personalize([{"role": "user", "content": "Hello"}], by=INES)


def test_versions_are_listed_compared_and_restored(group, server, cli):
    for interest in ("street trees", "kerb inlets"):
        server.gist = json.dumps({"interests": [interest]})
        group.profile(INES, rebuild=True)
    assert [version["number"] for version in cli("profile", INES, "--versions", "--json")] == [1, 2]
    assert cli("profile", INES, "--compare", 1).stdout == "+ kerb inlets\n- street trees\n"
    assert cli("profile", INES, "--restore", 1, "--json")["traits"][0]["text"] == "street trees"
    assert (texts(group.profile(INES)), len(group.versions(INES))) == (["street trees"], 3)
    with pytest.raises(NotFoundError):
        group.restore(INES, 0)


def test_corrections_outlast_a_rebuild_and_change_the_drafts(group, server, cli):
    server.gist = json.dumps({"interests": ["street trees", "kerb inlets", "volunteers"]})
    group.profile(INES)
    cli(
        "profile",
        INES,
        "--pin",
        "night-time pollinators",
        "--ban",
        "Kerb inlet",
        "--edit",
        "volunteers",
        "citizen science",
    )
    group.correct(INES, pin="no puns", facet="style")
    profile = group.profile(INES, rebuild=True)
    assert [(trait.text, trait.pinned) for trait in profile.traits] == [
        ("night-time pollinators", True),
        ("citizen science", True),
        ("no puns", True),
        ("street trees", False),
    ]
    server.draft = ["Kerb Inlets for a Wet Future"] * 7 + ["Moths at Dusk"]
    assert group.write("topics", INES).text == "Moths at Dusk"
    asked = prompt_of(server.drafts[0]).lower()
    assert ("night-time pollinators" in asked, "style: no puns" in asked, "kerb inlet" in asked) == (True, True, False)
    assert group.write("title", INES, abstract="We study kerb inlets.").text.startswith("Kerb")
    assert "kerb inlets" in texts(group.correct(INES, clear="kerb inlets"))


def test_a_card_shows_evidence_and_time_and_a_team_its_common_ground(group, server, cli):
    server.gist = json.dumps({"interests": ["street trees", "kerb inlets"]})
    assert "█" in next(
        line for line in cli("profile", INES).stdout.splitlines() if "kerb inlets" in line and "“" in line
    )
    group.add([Item(title="Street trees and owls")], person="owl")
    group.correct("owl", pin="owls")
    ground = group.common_ground([INES, "owl"])
    assert (ground.shared, ground.brings) == (
        {"street trees": (INES, "owl")},
        {INES: ("kerb inlets",), "owl": ("owls",)},
    )
    assert "owl brings\n  owls" in cli("profile", INES, "owl").stdout


def test_an_edit_teaches_later_drafts_and_stays_out_of_the_history(group, server, cli):
    server.draft = ["A Novel Study of Watering Trees", "Notes on Watering Trees"] * 4
    before = group.history(INES)
    for subject in ("moss", "ferns"):
        server.draft, both = f"A Novel Study of {subject}", server.draft
        draft = cli("write", "title", "--by", INES, "--abstract", f"We count {subject}.", "--json")
        assert cli("feedback", draft["id"], "--edit", f"Notes on {subject}", "--json")["verdict"] == "edited"
        server.draft = both
    assert group.write("title", INES, abstract="We water trees.").text == "Notes on Watering Trees"
    assert server.drafts[-1]["messages"][-2]["content"] == "Title: Notes on ferns"
    assert "Notes on" not in text_of(group.prompt("title", TOMAS, abstract="We water trees."))
    assert group.history(INES) == before


def test_a_rejected_draft_is_not_offered_again_and_an_accepted_one_is_a_precedent(group, server):
    server.draft = ["Watering Trees by Sensor"] * 7 + ["Thirsty Saplings"]
    group.feedback(group.write("title", INES, abstract=ABSTRACT), rejected=True)
    second = group.write("title", INES, abstract=ABSTRACT)
    assert (second.text, group.feedback(second).verdict) == ("Thirsty Saplings", "accepted")
    assert "Title: Thirsty Saplings" in text_of(group.prompt("title", INES, abstract="We count owls."))
    assert [draft.verdict for draft in group.drafts(INES)] == ["accepted", "rejected"]
    assert len(group.history(INES)) == 7


def test_a_colleague_can_use_a_profile_without_the_history(group, server, cli, file, tmp_path):
    group.correct(INES, pin="owls", ban="heat")
    exported = cli("profile", INES, "--export", "json").stdout
    assert not any(item.id in exported or item.title in exported for item in group.history(INES))
    with Byline(tmp_path / "colleague") as colleague:
        assert colleague.add(file("ines.json", exported)).added == 1
        asked = len(server.gists)
        prompt = text_of(colleague.prompt("title", "Valmora", abstract=ABSTRACT))
        assert ("owls" in prompt, "Titles: about" in prompt, len(server.gists)) == (True, True, asked)
        assert colleague.history("Valmora") == []
        with pytest.raises(InputError, match="damaged"):
            colleague.add(file("bad.json", exported.replace('"interests"', '"moods"')))
    assert "\n- owls" in group.export_profile(INES, "markdown")


GRANT = 'summary = "A summary for a funder."\nbrief = "Plan: {{ text }}\\n\\nSummarise it for a funder."'


def test_an_export_is_read_back_whole(group, server, file, tmp_path, cli):
    group.add([Item(text="A note", label=3, context="Asked")], person="user-1")
    group.add(file("t.csv", "user,text\n1,Hello"))
    group.add_task(file("grant.toml", GRANT))
    group.merge(RUTH, TOMAS)
    group.correct(INES, pin="owls", ban="heat")
    group.feedback(group.write("title", [INES, (RUTH, "advisor")], abstract=ABSTRACT), edited="Mine")
    cli("export", tmp_path / "all.jsonl")

    def everything(byline):
        each = [(byline.history(p), byline.profile(p, build=False), byline.versions(p)) for p in byline.people()]
        return byline.people(), each, byline.drafts(), byline.tasks(), byline.person("Brekke")

    with Byline(tmp_path / "other") as other:
        reports = [other.add(tmp_path / "all.jsonl") for _ in range(2)]
        assert [(report.added, report.merged) for report in reports] == [(14, 0), (0, 14)]
        assert everything(other) == everything(group)
    lines = (tmp_path / "all.jsonl").read_text().splitlines()
    with Byline(tmp_path / "third") as third, pytest.raises(InputError, match="cut short"):
        third.add(file("cut.jsonl", "\n".join(lines[:-1])))
    with pytest.raises(InputError, match="not an earlier export"):
        group.export(tmp_path / "t.csv")


def test_a_task_of_ones_own(group, server, cli, file):
    cli("tasks", "--add", file("grant.toml", GRANT))
    assert "grant" in [task["name"] for task in cli("tasks", "--json")]
    server.draft = "We will water trees."
    assert cli("write", "grant", "--by", INES, "--text", "Water trees", "--json")["text"] == server.draft
    assert prompt_of(server.drafts[0]).endswith("Plan: Water trees\n\nSummarise it for a funder.")


@pytest.mark.parametrize(
    ("declaration", "cause"),
    [
        ("summary = ", "cannot be read"),
        ('summary = "x"', "brief"),
        (GRANT.replace("text", "txet"), "txet is not an input"),
        (GRANT.replace("}}", "}"), "malformed"),
        (GRANT.replace("text", "text.__class__.__mro__"), "unsafe"),
        (f"{GRANT}\ncolour = 1", "colour"),
        (f'{GRANT}\ntakes = ["text", "title"]', "brief has no"),
    ],
)
def test_a_faulty_task_is_refused_on_load(byline, file, declaration, cause):
    with pytest.raises(InputError, match=cause):
        byline.add_task(file("grant.toml", declaration))


def scripted_paper(body):
    request = body["messages"][-1]["content"]
    if "research questions that" in request:
        return "1. Do moths visit?\n2. When do they come?\n3. Which trees suit them?"
    return "We watch moths at dusk." if "Write the abstract" in request else "Moths at Dusk"


def test_front_matter_runs_straight_through_or_asks_at_each_step(group, server, cli, tmp_path):
    server.draft = scripted_paper
    assert cli("paper", "--by", INES, "--by", TOMAS).stdout.startswith(
        "# Moths at Dusk\n\nInés Valmora, Tomás Brekke\n"
    )
    typed = r"50% of C# & <b>R_1</b> \input{x}"
    done = cli("paper", "--by", INES, "--ask", "--out", tmp_path / "a.tex", stdin=f"Owls\n1\n\n{typed}\n")
    assert [draft.inputs.get("title") for draft in group.drafts(limit=4)] == [None, "Owls", "Owls", None]
    assert r"# 50% of C\# \& \<b\>R\_1\</b\> \\input{x}" in done.stdout
    saved = (tmp_path / "a.tex").read_text(encoding="utf-8")
    assert (
        r"\title{50\% of C\# \& \textless{}b\textgreater{}R\_1\textless{}/b\textgreater{} \textbackslash{}input\{x\}}"
        in saved
    )
    assert "new .md or .tex" in cli("paper", "--by", INES, "--out", tmp_path / "a.tex", fails=True).stderr


def test_an_edit_is_no_ban_and_pins_that_differ_stay_apart(group, server):
    server.gist = json.dumps({"interests": ["street trees"]})
    group.profile(INES)
    pins = ["C++", "C#", "formal", "not formal"]
    assert texts(group.correct(INES, pin=pins, edit=("street trees", "urban forestry"))) == [*pins, "urban forestry"]
    server.draft = "Street Trees Need Water"
    assert group.write("topics", INES).text == server.draft
    with pytest.raises(InputError, match="no room"):
        group.correct(INES, pin=[f"{number} {'moss ' * 35}" for number in range(9)])


def test_an_update_that_finds_nothing_new_is_not_asked_for_again(byline, server):
    byline.add(planted(50), person="u")
    byline.profile("u")
    byline.add([Item(title="Quokka diets")], person="u")
    server.gist = json.dumps({"interests": ["marsupial ecology"]})
    assert [byline.profile("u").usage.calls for _ in range(2)] == [1, 0]


def test_an_imported_profile_is_not_given_to_a_namesake(group, file):
    group.add(file("ines.json", group.export_profile(INES)))
    assert [(person.id, person.items) for person in group.people("valmora")] == [(INES, 7), ("profile.ines-valmora", 0)]

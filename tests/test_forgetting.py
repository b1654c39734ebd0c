import json

import pytest
from sample import INES, RUTH, TOMAS

from byline import Byline, Item, NotFoundError

MARKER = "zyxquark"


@pytest.fixture
def marked(group, server, monkeypatch):
    """Inés's own note has a marker, which reaches everything that can be derived from it."""
    monkeypatch.setenv("BYLINE_EMBEDDER_BASE_URL", server.url)
    server.embed = lambda text: [1.0, len(text)]
    note = Item(id="note", title=f"On {MARKER} roots", text=f"The {MARKER} spreads. " * 900, date=2030)
    group.add([note], person=INES)
    server.gist = json.dumps({"interests": [f"{MARKER} roots", "street trees"]})
    server.draft = f"Trees and {MARKER}"
    group.profiles([INES, TOMAS, RUTH])
    group.correct(INES, pin=[f"{MARKER} roots", "owls"])
    group.feedback(group.write("title", [INES, TOMAS], abstract="We water trees.", retriever="dense"))
    server.gist, server.draft = json.dumps({"interests": ["street trees"]}), "Owls at Dusk"
    group.profile(INES, rebuild=True)
    group.write("title", TOMAS, abstract="We count owls.")
    return group


def files_with_marker(byline):
    return [path.name for path in byline.settings.home.rglob("*") if MARKER.encode() in path.read_bytes().lower()]


def others(byline):
    return [(byline.person(id), byline.history(id), byline.profile(id), byline.versions(id)) for id in (TOMAS, RUTH)]


@pytest.mark.parametrize("what", [[INES], [INES, "--item", "note"], ["--item", "note"]])
def test_no_byte_of_it_is_left_and_others_are_unchanged(marked, cli, what):
    before = others(marked)
    assert "--yes" in cli("forget", *what, fails=True).stderr
    assert files_with_marker(marked)
    cli("forget", *what, "--yes")  # While this process still has the library open.
    assert files_with_marker(marked) == []
    assert others(marked) == before
    assert [draft.text for draft in marked.drafts()] == ["Owls at Dusk"]


def test_forgetting_an_item_keeps_the_rest_of_the_profile(marked):
    marked.forget(INES, item="note")
    assert [trait.text for trait in marked.profile(INES).traits] == ["owls", "street trees"]


def test_a_shared_paper_is_unlinked_from_the_named_person_only(group):
    shared = next(item for item in group.history(INES) if item in group.history(TOMAS))
    report = group.forget(INES, item=shared.id)
    assert (report.items, TOMAS in report.kept_by) == (0, True)
    assert (shared in group.history(INES), shared in group.history(TOMAS)) == (False, True)
    with pytest.raises(NotFoundError):
        group.forget(INES, item=shared.id)


def test_an_id_that_is_used_again_gets_nothing_of_its_last_holders(byline):
    byline.add([Item(text=MARKER)], person="u")
    byline.history("u")
    with Byline() as elsewhere:
        elsewhere.forget("u")
        elsewhere.add([Item(text="New")], person="u")
    assert [item.text for item in byline.history("u")] == ["New"]


@pytest.mark.parametrize("step", ["gist", "draft"])
def test_what_is_forgotten_while_the_model_works_is_not_stored_afterwards(byline, server, step):
    byline.add([Item(id="note", title=f"{MARKER} roots"), Item(title="Owls")], person="u")
    answer = json.dumps({"interests": [MARKER]}) if step == "gist" else f"More {MARKER}"
    setattr(server, step, lambda body: byline.forget("u", item="note") and answer)
    byline.write("topics", "u")
    assert files_with_marker(byline) == []


def test_a_draft_that_only_shares_an_ordinary_word_with_an_item_is_kept(byline, server):
    byline.add([Item(title="Owls")], person="u")
    server.draft = "A Method for Street Trees"
    byline.write("title", "u", abstract="We give a method to water street trees.")
    byline.add([Item(id="x", title="A method for quokkas")], person="u")
    byline.correct("u", pin="quokka welfare")
    report = byline.forget("u", item="x")
    assert (report.drafts, report.corrections, len(byline.drafts())) == (0, 1, 1)

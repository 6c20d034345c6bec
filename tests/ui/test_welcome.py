from workbench.memory.records import Concept


def test_the_example_opens_in_a_file_of_its_own_on_a_conflict(ui, window, memory):
    assert window.navigator.location.place == "welcome"
    assert not window.windowIcon().pixmap(32).isNull()
    ui.click("Try the Example")
    example = ui.window.memory
    assert example.path != memory.path
    assert example.store.records.count(Concept) > 5
    assert ui.window.navigator.location.place == "review"
    assert "contradict" in ui.text()
    ui.trigger("example")
    assert ui.window.memory.path.name == "Example 2.memory"


def test_without_a_memory_it_offers_the_recent_ones(ui, memory):
    ui.open(memory).replace(None)
    assert "Start your own" in ui.text()
    ui.click("test")
    assert ui.window.memory.path == memory.path

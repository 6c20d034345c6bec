"""One concept: its names, its chunks and relations, and the evidence for the selected one."""

from functools import partial

from PySide6.QtWidgets import QFrame

from workbench.memory.records import Chunk, Concept, Relation
from workbench.text import shorten
from workbench.ui.editing import Editing
from workbench.ui.places import View
from workbench.ui.session import Touched
from workbench.ui.tree_model import homes
from workbench.ui.views.composer import Composer
from workbench.ui.views.concept_list import ConceptList
from workbench.ui.views.inspector import Inspector
from workbench.ui.widgets.basic import action_button, column, framed, row, scaled, split
from workbench.ui.widgets.empty import OrEmpty
from workbench.ui.widgets.form import Form
from workbench.ui.widgets.markup import link, muted
from workbench.ui.widgets.rich import RichLabel
from workbench.ui.window import Window


class ConceptView(View):
    def __init__(self, window: Window) -> None:
        super().__init__()
        self._window, self._store = window, window.session.store
        self._id = ""
        self._chosen: list[str] = []
        self._loading = False
        self.path = RichLabel()
        self.form = Form(window.session, self)
        self.list = ConceptList(window.session)
        self.composer = Composer(window)
        self.inspector = Inspector(window)
        self._contents = OrEmpty(self.list)
        self._whole = OrEmpty(
            split("concept", (self._lay_out(), 680), (self.inspector, 350)), self._contents
        )
        self.setLayout(column(self._whole))
        self.setFocusProxy(self._whole)
        for source in (self.path, self.list):
            source.linked.connect(window.go)
        for signal in (self.form.done, self.inspector.done, self.composer.field.escaped):
            signal.connect(self.setFocus)
        self.list.selected.connect(self._selected)
        self.list.clicked.connect(self._selected)
        self.list.chosen.connect(self._choose)
        self.list.dropped.connect(lambda *drop: Editing(window).move(*drop))
        self.composer.saved.connect(self.list.select)
        window.offer_context_menu(self.list)

    def display(self, target: str) -> None:
        record = self._store.records.find(target)
        self._id = homes(record)[0] if isinstance(record, Chunk | Relation) else target
        self._chosen = [] if target == self._id else [target]
        self._load()
        self.list.select(target)

    def refresh(self, touched: Touched) -> None:
        if touched:
            had = self.list.selected_keys()
            self._load()
            if self.list.selected_keys() != had and self.isVisible():
                self._selected(remember=False)

    def leave(self) -> None:
        self.list.finish_editing()
        self.form.save()
        self.inspector.save()

    def concept_id(self) -> str:
        return self._id if self._store.records.find(self._id) else ""

    def has_selected(self, id: str) -> bool:
        return id[0] != Concept.PREFIX and self.list.selected_keys() == [id]

    def compose(self) -> None:
        self.composer.field.start_typing()

    def edit(self) -> None:
        match record := self._store.records.find(self._window.selection.ids[0]):
            case Chunk():
                self.list.edit_row(record.id, record.text, partial(self.composer.reword, record))
            case Relation() | Concept():
                is_concept = isinstance(record, Concept)
                field = (
                    self.form.fields["name"]
                    if is_concept
                    else self.inspector.wording.fields["label"]
                )
                field.setFocus()
                field.selectAll()

    def _lay_out(self) -> QFrame:
        name = self.form.field("name", "Name")
        name.setFont(scaled(1.45))
        description = self.form.field("description", "Description", "Describe it in one line")
        lists = self.form.grid(
            [("aliases", "Aliases", "None; use semicolons"), ("tags", "Tags", "None; use commas")]
        )
        relate = action_button(self._window.registry["new-relation"], "Relate…", "quiet")
        head = column(row(6, self.path), row(name, relate), description, lists, spacing=0)
        body = column(row(4, head, spacing=0), self._contents, self.composer, margin=14)
        body.setStretch(1, 1)
        return framed(body)

    def _load(self) -> None:
        concept = self._store.records.find(self._id)
        if not isinstance(concept, Concept):
            self.leave()
            undo = ("Undo", lambda: self._window.trigger("undo"))
            self._whole.explain("This concept was deleted", "Undo brings it back.", undo)
            return
        self._whole.fill()
        above = reversed(self._store.tree.ancestors(concept)[:5])
        self.path.show_html(muted("  ›  ").join(link(shorten(c.name, 40), c.id) for c in above))
        self.form.show(concept)
        self.composer.concept_id = concept.id
        self._loading = True
        self.list.load(concept.id)
        self.list.select_all(self._chosen)
        self._loading = False
        if self.list.keys:
            self._contents.fill()
        else:
            self._contents.explain("Nothing here yet", "Write a chunk below, or drag some here.")
        self.inspector.inspect(self.list.selected_keys())

    def _selected(self, *, remember: bool = True) -> None:
        if not self._loading:
            ids = self.list.selected_keys()
            self._chosen = ids if remember else self._chosen
            # When the selected rows go, another Delete must not take the concept.
            self._window.select(ids or ([self._id] if remember else []))
            self.inspector.inspect(ids)

    def _choose(self, id: str) -> None:
        if id[0] == Concept.PREFIX:
            self._window.go(id)
        else:
            self._window.select([id])
            self.edit()

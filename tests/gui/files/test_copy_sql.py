from PySide6.QtCore import Qt
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QApplication

import clusterlab
from clusterlab.export.sql.dialects import DIALECTS


def test_each_database_has_its_entry(app, data):
    app.open(data / "customers.csv")
    app.press("Ctrl+R")
    (entry,) = (own for own in app.window.menus.export.actions() if own.menu())
    menu, result = entry.menu(), clusterlab.cluster(data / "customers.csv", k=3)
    assert entry.text() == "Copy as S&QL"
    for action, name in zip(menu.actions(), DIALECTS, strict=True):
        menu.popup(app.window.pos())
        QTest.mouseClick(menu, Qt.MouseButton.LeftButton, pos=menu.actionGeometry(action).center())
        app.settle()
        assert QApplication.clipboard().text() == clusterlab.sql(result, name)

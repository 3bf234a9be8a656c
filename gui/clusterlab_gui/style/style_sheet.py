"""Applies a theme to Qt's widgets, as a palette and a style sheet."""

from importlib import resources
from pathlib import Path

from PySide6.QtGui import QColor, QPalette
from PySide6.QtWidgets import QApplication

from clusterlab_gui.style.theme import Theme, mix

_STYLE = """
QToolBar {{ border: 0; border-bottom: 1px solid {line}; padding: 2px 4px; spacing: 2px; }}
QToolBar::separator {{ background: {line}; width: 1px; margin: 5px 6px; }}
QToolButton {{ border: 1px solid transparent; border-radius: 5px; padding: 3px 5px; }}
QPushButton {{ background: {button}; border: 1px solid {line}; border-radius: 5px;
    padding: 4px 9px; }}
QToolButton:hover, QPushButton:hover {{ background: {highlight}; }}
QToolButton:checked, QPushButton:checked {{ background: {highlight}; border-color: {accent}; }}
QToolButton:checked:disabled {{ background: none; border-color: transparent; }}
QToolButton:focus, QPushButton:focus {{ border: 1px dashed {ink}; }}
QToolButton[hasMenu="true"] {{ padding-right: 14px; }}
QToolButton::menu-indicator {{ subcontrol-position: right center; right: 2px; }}
QPushButton[role="primary"]:enabled {{ background: {accent}; color: {on_accent}; }}
QPushButton[role="tight"] {{ padding: 4px 2px; }}
QPushButton[role="menu"] {{ padding-right: 20px; }}
QPushButton::menu-indicator {{ image: url("{pictures}/arrow.svg"); width: 12px; height: 12px;
    subcontrol-origin: padding; subcontrol-position: right center; right: 5px; }}
QPushButton[role="link"] {{ background: none; border-color: transparent; padding: 1px 0; }}
QPushButton[role="link"]::menu-indicator {{ image: none; width: 0; }}
QPushButton[role="link"]:enabled {{ color: {accent}; }}
QPushButton[role="link"]:hover {{ text-decoration: underline; }}
QPushButton[role="link"]:focus {{ border: 1px dashed {ink}; }}
QPushButton#find {{ font-weight: 600; padding: 9px; }}
QToolButton[role="picture"] {{ background: {window}; border-color: {line}; border-radius: 8px;
    padding: 5px; }}
QToolButton[role="picture"]:hover {{ background: {highlight}; border-color: {accent}; }}
QToolButton[role="picture"]:focus {{ border: 1px dashed {ink}; }}
QLabel[role="headline"] {{ font-weight: 600; font-size: {headline}pt; }}
QLabel[role="heading"] {{ font-weight: 600; }}
QLabel[role="muted"] {{ color: {muted}; }}
QTabBar::tab {{ border: 0; border-bottom: 2px solid transparent; padding: 5px 5px;
    color: {muted}; }}
QTabBar#views::tab {{ padding: 5px 10px; }}
QTabBar::tab:hover {{ color: {ink}; }}
QTabBar::tab:selected {{ color: {ink}; border-bottom-color: {accent}; }}
QTabBar::tab:selected:focus {{ background: {highlight}; }}
QTabWidget::pane {{ border: 0; }}
QTableView, QTextBrowser, QGraphicsView {{ border: 1px solid {line}; }}
QSplitter::handle {{ background: transparent; }}
QStatusBar {{ border-top: 1px solid {line}; }}
QStatusBar::item {{ border: 0; }}
QMenu#samples {{ icon-size: 40px; background: {paper}; border: 1px solid {line}; }}
QMenu#samples::item {{ min-height: 42px; padding: 0 14px 0 10px; }}
QMenu#samples::item:selected {{ background: {highlight}; color: {ink}; }}
QMenu#samples::icon {{ left: 6px; }}
QScrollBar {{ background: transparent; }}
QScrollBar:vertical {{ width: 11px; }}
QScrollBar:horizontal {{ height: 11px; }}
QScrollBar::handle {{ background: {line}; border-radius: 3px; margin: 2px; }}
QScrollBar::handle:vertical {{ min-height: 24px; }}
QScrollBar::handle:horizontal {{ min-width: 24px; }}
QScrollBar::handle:hover {{ background: {muted}; }}
QScrollBar::add-line, QScrollBar::sub-line {{ width: 0; height: 0; }}
QScrollBar::add-page, QScrollBar::sub-page {{ background: none; }}
QToolButton[role="more"] {{ padding: 0 2px; color: {muted}; background: none;
    border-color: transparent; }}
QToolButton[role="more"]:hover, QToolButton[role="more"]:focus {{ color: {ink};
    border-color: {line}; }}
QLineEdit, QPlainTextEdit {{ border: 1px solid {line}; border-radius: 3px; padding: 2px; }}
QLineEdit:focus, QPlainTextEdit:focus {{ border-color: {accent}; }}
QAbstractSpinBox QLineEdit {{ border: 0; padding: 0; }}
QCheckBox::indicator, QRadioButton::indicator,
QAbstractItemView::indicator {{ width: 13px; height: 13px;
    border: 1px solid {muted}; border-radius: 3px; background: {paper}; }}
QRadioButton::indicator {{ border-radius: 7px; }}
QCheckBox::indicator:checked, QRadioButton::indicator:checked,
QAbstractItemView::indicator:checked {{
    background: {accent}; border-color: {accent}; image: url("{pictures}/tick-{tick}.svg"); }}
QCheckBox::indicator:disabled {{ background: {line}; border-color: {line}; }}
QDialogButtonBox {{ dialogbuttonbox-buttons-have-icons: 0; }}
QComboBox {{ background: {button}; border: 1px solid {line}; border-radius: 5px; padding: 3px 6px;
    combobox-popup: 0; }}
QComboBox:hover {{ background: {highlight}; }}
QComboBox:focus {{ border: 1px dashed {ink}; }}
QComboBox::drop-down {{ border: 0; width: 18px; }}
QComboBox::down-arrow {{ image: url("{pictures}/arrow.svg"); width: 12px; height: 12px; }}
QComboBox QAbstractItemView {{ background: {paper}; border: 1px solid {line}; }}
QSlider {{ min-height: 18px; }}
QSlider::groove:horizontal {{ height: 4px; background: {line}; border-radius: 2px; }}
QSlider::sub-page:horizontal {{ background: {accent}; border-radius: 2px; }}
QSlider::handle:horizontal {{ width: 12px; margin: -6px 0; border-radius: 8px; background: {paper};
    border: 2px solid {accent}; }}
QSlider::handle:horizontal:focus {{ background: {ink}; }}
QSlider::handle:horizontal:disabled {{ border-color: {line}; }}
QToolTip {{ background: {paper}; color: {ink}; border: 1px solid {line}; padding: 3px; }}
QFrame[tone="NEWS"] {{ background: {news}; border-radius: 5px; }}
QFrame[tone="CAUTION"] {{ background: {caution}; border-radius: 5px; }}
QFrame[tone="PROBLEM"] {{ background: {problem}; border-radius: 5px; }}
"""


def apply_theme(theme: Theme) -> None:
    pictures = Path(str(resources.files("clusterlab_resources"))).as_posix()
    tick, headline = "dark" if theme.dark else "light", 1.3 * QApplication.font().pointSizeF()
    style = _STYLE.format(pictures=pictures, tick=tick, headline=f"{headline:.1f}", **vars(theme))
    application = QApplication.instance()
    assert isinstance(application, QApplication)
    if application.styleSheet() == style:
        return
    if not application.styleSheet():
        application.setStyle("Fusion")
    application.setPalette(_palette(theme))
    application.setStyleSheet(style)


def _palette(theme: Theme) -> QPalette:
    role = QPalette.ColorRole
    palette = QPalette(QColor(theme.button), QColor(theme.window))
    texts = (role.WindowText, role.Text, role.ButtonText, role.ToolTipText)
    colors = {
        role.Base: theme.paper,
        role.AlternateBase: theme.window,
        role.ToolTipBase: theme.paper,
        role.Highlight: theme.accent,
        role.HighlightedText: theme.on_accent,
        role.Accent: theme.accent,
        role.Link: theme.accent,
        role.PlaceholderText: theme.muted,
        **dict.fromkeys(texts, theme.ink),
    }
    for part, color in colors.items():
        palette.setColor(part, QColor(color))
    faint = QColor(mix(theme.ink, theme.window, 0.55))
    for part in texts:
        palette.setColor(QPalette.ColorGroup.Disabled, part, faint)
    return palette

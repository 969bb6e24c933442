#!/usr/bin/python3
"""Uses the real program from outside: by its arguments, keyboard, mouse and accessibility tree."""

import contextlib
import os
import signal
import subprocess
import sys
import tempfile
import time
import unittest
from pathlib import Path

import pyatspi
from gi.repository import GLib

PROGRAM = os.path.abspath(sys.argv.pop(1))
HERE = Path(__file__).resolve().parent
CORPUS = HERE.parents[1] / "corpus"
CONTROLS = {
    pyatspi.ROLE_CHECK_BOX,
    pyatspi.ROLE_COMBO_BOX,
    pyatspi.ROLE_ENTRY,
    pyatspi.ROLE_PAGE_TAB,
    pyatspi.ROLE_PUSH_BUTTON,
    pyatspi.ROLE_RADIO_BUTTON,
    pyatspi.ROLE_SLIDER,
    pyatspi.ROLE_SPIN_BUTTON,
    pyatspi.ROLE_TEXT,
    pyatspi.ROLE_TOGGLE_BUTTON,
}
CROWDED = {pyatspi.ROLE_MENU, pyatspi.ROLE_SCROLL_BAR, pyatspi.ROLE_TABLE, pyatspi.ROLE_TREE_TABLE}


def xdotool(*words):
    command = ["xdotool", *map(str, words)]
    return subprocess.run(command, capture_output=True, text=True, check=False).stdout.split()


def wait_for(what, find):
    deadline = time.monotonic() + 60
    while time.monotonic() < deadline:
        # Widgets come and go while the tree is being read.
        with contextlib.suppress(GLib.Error):
            if found := find():
                return found
        time.sleep(0.3)
    raise AssertionError(f"Waited in vain for {what}")


def find_window(process):
    search = ("search", "--all", "--onlyvisible", "--pid", process.pid, "--name", ".")
    return wait_for("a window", lambda: xdotool(*search))[0]


class Program:
    """A running gmonscope."""

    def __init__(self, process):
        self.process = process
        self.window = find_window(process)
        xdotool("windowfocus", "--sync", self.window)

    def walk(self):
        """The accessibles, outermost first, but not the many inside tables and menus."""
        desktop = pyatspi.Registry.getDesktop(0)
        waiting = [app for app in desktop if app and app.get_process_id() == self.process.pid]
        while waiting:
            node = waiting.pop(0)
            node.clearCache()
            yield node
            if node.getRole() not in CROWDED:
                waiting.extend(child for child in node if child)

    def wait_for_text(self, text):
        wait_for(f"“{text}”", lambda: any(text in node.name for node in self.walk()))

    def list_unnamed(self):
        controls = [node for node in self.walk() if node.getRole() in CONTROLS]
        assert len(controls) > 3
        # GTK names a widget that has no name after its type. Parts of a named control, such as the
        # button inside a menu button, are out of our hands.
        return [
            f"{node.getRoleName()} {node.name} in {node.parent.name}"
            for node in controls
            if not is_named(node)
            and not (node.parent.getRole() in CONTROLS and is_named(node.parent))
        ]

    def drop(self, paths, x, y, hint, outcome):
        """Drags paths here from another process, and lets go once hint is shown."""
        source = subprocess.Popen(
            [HERE / "drag-source.py", *paths], env={**os.environ, "GTK_A11Y": "none"}
        )
        try:
            window = find_window(source)
            xdotool("windowmove", "--sync", window, 1180, 620, "windowraise", window)

            def drag():
                xdotool("mousemove", 1220, 660, "sleep", 0.2, "mousedown", 1)
                for step in range(1, 9):
                    at = (1220 + (x - 1220) * step // 8, 660 + (y - 660) * step // 8)
                    xdotool("mousemove", *at, "sleep", 0.05)
                if any(hint in node.name for node in self.walk()):
                    return True
                xdotool("key", "Escape", "mouseup", 1)
                return False

            wait_for(f"“{hint}”", drag)
            xdotool("mousemove", x + 2, y, "sleep", 0.2, "mouseup", 1)
            self.wait_for_text(outcome)
        finally:
            source.terminate()
            source.wait()


def is_named(node):
    return bool(node.name) and not node.name.startswith(("Gtk", "Adw", "Gms"))


class Outside(unittest.TestCase):
    @contextlib.contextmanager
    def start(self, *arguments, folder=None):
        with tempfile.TemporaryDirectory() as home:
            env = {**os.environ, "GTK_A11Y": "atspi", "XDG_DATA_HOME": home}
            process = subprocess.Popen([PROGRAM, *arguments], cwd=folder, env=env)
            try:
                yield Program(process)
            finally:
                process.send_signal(signal.SIGTERM)
                try:
                    status = process.wait(60)
                finally:
                    process.kill()
            self.assertEqual(status, 0)

    def test_without_display(self):
        env = {name: value for name, value in os.environ.items() if name != "DISPLAY"}
        for arguments, status, text in (
            (["--help"], 0, "--source-map"),
            (["--version"], 0, "gmonscope "),
            (["--rate", "-1"], 2, "--rate"),
            (["--no-such-option"], 2, "--no-such-option"),
            (["--options", "absent"], 1, "absent"),
            (["gmon.out"], 1, "gmonscope-cli"),
        ):
            with self.subTest(arguments):
                result = subprocess.run(
                    [PROGRAM, *arguments], env=env, capture_output=True, text=True, check=False
                )
                self.assertEqual(result.returncode, status)
                self.assertIn(text, result.stderr if status else result.stdout)

    def test_each_command_is_its_own(self):
        with tempfile.NamedTemporaryFile("w") as options:
            print("--rate 50", file=options, flush=True)
            with (
                self.start("--ranks", "5", ".", folder=CORPUS / "mpi-before") as first,
                self.start(
                    "gmon.out", "--options", options.name, "clones", folder=CORPUS / "clones-O2"
                ) as second,
            ):
                first.wait_for_text("Rank 5, 2.72 s sampled")
                second.wait_for_text("3.10 s sampled")

    def test_keyboard_and_names(self):
        with self.start("--source-map", f"/build/src={CORPUS}/src", CORPUS / "mpi-before") as app:
            app.wait_for_text("8 ranks, 8.77 s sampled")
            app.wait_for_text("Call graph, selected: react")
            back = next(node for node in app.walk() if node.name == "Back")
            relations = [relation.getRelationType() for relation in back.getRelationSet()]
            self.assertNotIn(pyatspi.RELATION_LABELLED_BY, relations)
            xdotool("key", "ctrl+f")
            app.wait_for_text("Function Name")
            xdotool("type", "checks")
            xdotool("key", "Return")
            app.wait_for_text("of checksum")
            xdotool("mousemove", 400, 300, "click", 8)
            app.wait_for_text("of react")
            xdotool("key", "alt+Right")
            app.wait_for_text("of checksum")
            # A tab fills itself when it is first shown, and stays in the tree.
            for digit in "2357890":
                xdotool("key", f"alt+{digit}", "sleep", 0.2)
            app.wait_for_text("Heat Map")
            self.assertEqual(app.list_unnamed(), [])

    def test_drag_and_drop(self):
        before = CORPUS / "mpi-before"
        with self.start() as app:
            app.wait_for_text("Ways to Make a Profile")
            self.assertEqual(app.list_unnamed(), [])
            first = [before / "gmon.out.5", before / "heat"]
            more = [before / "gmon.out.0", before / "gmon.out.1"]
            app.drop(first, 600, 300, "Drop to Open", "2.72 s sampled")
            app.drop(more, 300, 300, "Add to This Run", "3 ranks, ")
            app.drop([CORPUS / "mpi-traced"], 950, 300, "Compare With This Run", "→ mpi-traced")


if __name__ == "__main__":
    unittest.main(verbosity=2)

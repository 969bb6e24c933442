#!/usr/bin/python3
"""A small window from which the files given as arguments can be dragged."""

import sys

import gi

gi.require_version("Gdk", "4.0")
gi.require_version("Gtk", "4.0")
from gi.repository import Gdk, Gio, GLib, Gtk  # noqa: E402

uris = "".join(Gio.File.new_for_path(path).get_uri() + "\r\n" for path in sys.argv[1:])
content = Gdk.ContentProvider.new_for_bytes("text/uri-list", GLib.Bytes(uris.encode()))
label = Gtk.Label(label="Files")
label.add_controller(Gtk.DragSource(content=content, actions=Gdk.DragAction.COPY))
window = Gtk.Window(title="Drag source", child=label, decorated=False)
window.set_default_size(80, 80)
window.present()
GLib.MainLoop().run()

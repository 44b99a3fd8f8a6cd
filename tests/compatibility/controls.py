"""How a user works today's window. No release promises its keys or layout: edit this as they change."""

KEYS = {
    "pin": "m",
    "unpin": "m",
    "select_all": "ctrl+a",
    "select_none": "Escape",
    "screenshot": "s",
    "search": "slash",
    "open": "o",
    "cancel": "Escape",
    "quit": "q",
}

# A pixel that no panel covers, in a window of 900x600 or of the default size.
FREE_PX = (520, 200)


def press(action):
    """The xdotool commands for an action."""
    return ["key", KEYS[action]]


def enter(action, text, pause_seconds):
    """The xdotool commands for an action that asks for one character of text."""
    return [*press(action), "sleep", pause_seconds, "key", text, "sleep", pause_seconds, "key", "Return"]

"""Pages for demo apps that tests declare."""

from devices.demo.views import Button, Page, Text


def done(ui):
    return Page("Finished", [Text("All done")])


def one_button(label="Go", delay=0, extra=lambda ui: [], **more):
    """A page whose button opens `done`, after a delay."""

    def page(ui):
        return Page(
            "Start", [Button(label, lambda: ui.after(delay, lambda: ui.go(done)), **more), *extra(ui)]
        )

    return page


def stubborn_button(label="Go", taps_needed=2, extra=lambda ui: []):
    def page(ui):
        def tap():
            ui.local["taps"] = ui.local.get("taps", 0) + 1
            if ui.local["taps"] >= taps_needed:
                ui.go(done)

        return Page("Start", [Button(label, tap, highlighted="taps" in ui.local), *extra(ui)])

    return page


def countdown(ui):
    return [Text(f"Offer ends in {900 - int(ui.age)}")]

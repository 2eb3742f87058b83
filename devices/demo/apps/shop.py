"""Shop: sign in or up, fill a cart and pay. Only an account from signing up meets any prompt."""

from decimal import Decimal
from functools import partial

from devices.demo.app import App, Ui
from devices.demo.apps.sign_up import enter_code, refusal_of
from devices.demo.views import Badge, Button, Column, Dialog, Field, Gap, Item, Page, Row, Spinner, Text, View

_EMAIL = "demo@example.com"
_SHIPPING = Decimal("4.95")
_SERVER_SECONDS = 0.4
_SIZED = ("Hiking boots", "Linen shirt", "Wool socks")
_PRODUCTS = {
    "Baseball cap": ("18.00", "hat-fedora"),
    "Canvas bag": ("24.00", "shopping-outline"),
    "Coffee mug": ("9.50", "coffee-outline"),
    "Desk lamp": ("42.00", "desk-lamp"),
    "Headphones": ("129.00", "headphones"),
    "Hiking boots": ("96.00", "shoe-print"),
    "Linen shirt": ("39.00", "tshirt-crew-outline"),
    "Notebook": ("6.25", "notebook-outline"),
    "Silk tie": ("29.00", "tie"),
    "Sunglasses": ("55.00", "sunglasses"),
    "Travel watch": ("149.00", "watch"),
    "Umbrella": ("21.00", "umbrella-outline"),
    "Water bottle": ("14.00", "bottle-soda-outline"),
    "Wool socks": ("12.50", "foot-print"),
    "Yoga mat": ("32.00", "yoga"),
}


def first_page(ui: Ui) -> Page:
    return catalogue(ui) if "account" in ui.state else sign_in(ui)


def sign_in(ui: Ui) -> Page:
    def answer() -> None:
        ui.local["busy"] = False
        if address() in (_EMAIL, *ui.cloud.accounts) and len(ui.fields["password"]) >= 6:
            ui.start_over(catalogue)
        else:
            ui.local["refused"] = "Wrong email or password"

    def address() -> str:
        return ui.fields["email"].strip().lower()

    def create_account() -> None:
        ui.local["refused"] = refusal_of(address(), ui.fields["password"], {_EMAIL, *ui.cloud.accounts})
        if not ui.local["refused"]:
            ui.cloud.send_code(address())
            ui.go(enter_code, address(), catalogue)

    def submit() -> None:
        ui.local.update(busy=True, refused=False)
        ui.after(_SERVER_SECONDS, answer)

    body: list[View] = [
        Badge(icon="storefront-outline", size=72),
        Text(
            f"Use {_EMAIL} and any password of six or more characters.",
            size=14,
            color="muted",
            align="center",
        ),
        Field("Email", icon="email-outline", id="email"),
        Field("Password", secret=True, icon="lock-outline", on_enter=submit, id="password"),
        Spinner() if ui.local.get("busy") else Button("Sign in", submit, id="sign_in"),
        Button("Create account", create_account, style="plain", id="create_account"),
    ]
    if ui.local.get("refused"):
        body.append(Text(ui.local["refused"], color="danger", align="center", id="error"))
    return Page("Shop", body)


def catalogue(ui: Ui) -> Page:
    cart = ui.memory.setdefault("cart", [])

    def add(name: str) -> None:
        if "account" in ui.state and name in _SIZED:
            sizes = [Button(size, partial(order, name)) for size in ("S", "M", "L")]
            ui.show(Dialog("Choose a size", name, sizes))
        else:
            cart.append(name)

    def order(name: str) -> None:
        cart.append(name)
        ui.go(checkout)

    rows = [_product(name, Button("Add", partial(add, name), style="tonal", id="add")) for name in _PRODUCTS]
    count = Text(
        f"{len(cart)} in your cart" if cart else "Your cart is empty", color="muted", id="cart_count"
    )
    button = Button("Cart", lambda: ui.go(basket), icon="cart-outline", id="cart")
    return Page("Catalogue", rows, footer=[Row([count, button])], actions=_account(ui))


def basket(ui: Ui) -> Page:
    cart = ui.memory["cart"]
    rows = [_product(name, Button("Remove", partial(cart.remove, name), style="plain")) for name in cart]
    button = Button("Checkout", lambda: ui.go(checkout), enabled=bool(cart), id="checkout")
    return Page(
        "Your cart", rows or [Text("Nothing here yet", color="muted", align="center")], footer=[button]
    )


def checkout(ui: Ui) -> Page:
    cart = ui.memory["cart"]
    subtotal = sum((Decimal(_PRODUCTS[name][0]) for name in cart), Decimal())

    def pay() -> None:
        # Like many real shops, it charges again for each tap while it waits.
        ui.state["orders"].append({"items": list(cart), "total": str(subtotal + _SHIPPING)})
        ui.after(_SERVER_SECONDS, lambda: ui.start_over(thanks))

    def line(caption: str, amount: Decimal, bold: bool = False) -> View:
        return Row([Text(caption, bold=bold), Text(f"${amount:,.2f}", bold=bold, id=caption.lower())])

    lines = [
        line("Subtotal", subtotal),
        line("Shipping", _SHIPPING),
        line("Total", subtotal + _SHIPPING, True),
    ]
    return Page(
        "Summary", [Column(lines, gap=12, card=True)], footer=[Button("Pay now", pay, id="place_order")]
    )


def thanks(ui: Ui) -> Page:
    def again() -> None:
        ui.memory["cart"].clear()
        ui.start_over(catalogue)

    body = [
        Gap(80),
        Badge("#188038", icon="check", size=104),
        Text("Thank you", size=28, bold=True, align="center"),
        Text(
            f"Order {1000 + len(ui.state['orders'])} is on its way.",
            color="muted",
            align="center",
            id="order",
        ),
    ]
    return Page("", body, footer=[Button("Keep shopping", again, style="tonal")], actions=_account(ui))


def _account(ui: Ui) -> list[Button]:
    def sign_out() -> None:
        del ui.state["account"]
        ui.memory.clear()
        ui.start_over(first_page)

    question = Dialog("Sign out?", "Your cart will be emptied.", [Button("No"), Button("Yes", sign_out)])
    button = Button("Sign out", lambda: ui.show(question), style="plain", id="sign_out")
    return [button] if "account" in ui.state else []


def _product(name: str, button: Button) -> View:
    price, icon = _PRODUCTS[name]
    words = Column([Text(name, size=17, id="name"), Text(f"${price}", size=15, color="muted", id="price")])
    return Item([Badge(icon=icon, size=52, round=False), words, button], id="row")


APP = App(
    "com.tapdeck.shop",
    "Shop",
    first_page,
    {"orders": []},
    icon="shopping",
    color="#7b3fe4",
    scheme="shop",
    permissions=["android.permission.POST_NOTIFICATIONS", "android.permission.CAMERA"],
)

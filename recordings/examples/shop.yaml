# The demo shop takes any password. For a real one, write "${secret.SHOP_PASSWORD}".
version: 1
name: Order wool socks
app: com.tapdeck.shop
tags: [example]
params: {item: Wool socks, email: demo@example.com, password: open-sesame}
steps:
  - launch
  - type: {into: Email, text: "${email}"}
  - type: {into: Password, text: "${password}"}
  - tap: Sign in
    expect: Catalogue
  - scroll_to: ${item}
  - read: {from: {id: price, in_row: "${item}"}, into: price}
  - tap: {text: Add, in_row: "${item}"}
    expect: 1 in your cart
  - tap: Cart
    expect: Your cart
  - tap: Checkout
    expect: {id: subtotal, text: "${price}"}
  - tap: Pay now
    expect: Thank you
    risky: true

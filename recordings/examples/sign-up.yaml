# Signs up with a fresh address each time. For a real password, write "${secret.SHOP_PASSWORD}".
version: 1
name: Sign up and order socks
app: com.tapdeck.shop
tags: [example]
params: {size: M, password: open-sesame}
interruptions:
  - {when: Rate us, tap: Not now}
  - {when: {contains: send you notifications}, tap: Allow}
before:
  - launch
steps:
  - type: {into: Email, text: "${random.email}"}
  - type: {into: Password, text: "${password}"}
  - tap: Create account
    expect: Enter your code
  # The demo's mailbox has a new port each time, and shows it. A real one would be a parameter.
  - read: {from: {id: mailbox}, into: mailbox}
  - http: {get: "${mailbox}/latest", params: {to: "${random.email}"}, until: code, save: {code: $.code}}
  - type: "${code}"
    expect: Catalogue
  - scroll_to: Wool socks
  - read: {from: {id: price, in_row: Wool socks}, into: price, as: number}
  - tap: {text: Add, in_row: Wool socks}
  - if: {see: Choose a size}
    then: [tap: "${size}"]
  - read: {from: {id: total}, into: total, as: number}
  - assert: total == price + 4.95
  - tap: {id: place_order}
    risky: true
  - see: Thank you
after:
  - run: {macro: parts/sign-out.yaml, with: {confirm: Yes}}

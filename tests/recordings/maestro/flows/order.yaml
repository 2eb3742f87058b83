# Buys two caps and a pair of socks.
appId: com.tapdeck.shop
name: Order
tags: [smoke]
env:
  ITEM: Wool socks
onFlowStart:
  - launchApp
onFlowComplete:
  - stopApp
---
- runFlow:
    file: parts/sign-in.yaml
    env:
      PASSWORD: "007007"
- runFlow:
    when:
      notVisible: Wrong email or password
    commands:
      - repeat:
          times: 2
          commands:
            - tapOn: Add
- assertVisible: \d in your cart
- scrollUntilVisible:
    element: ${ITEM}
    speed: 60
- tapOn:
    label: Add the socks
    text: Add
    childOf:
      id: row
      containsDescendants:
        - ${ITEM}
- tapOn:
    id: cart
- tapOn: Checkout
- copyTextFrom:
    id: total
- assertTrue: ${maestro.copiedText != ITEM}
- assertVisible: $53.45
- tapOn: Pay.*
- assertVisible: .*on its way.*
- assertNotVisible: Summary

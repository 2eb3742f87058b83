appId: com.tapdeck.shop
env:
  EMAIL: ${EMAIL || "demo@example.com"}
---
- tapOn: Email
- inputText: ${EMAIL}xx
- eraseText: 2
- tapOn:
    id: pass.*
- inputText: ${PASSWORD}
- tapOn: sign in # in any case
- extendedWaitUntil:
    visible: Catalog(ue)?
    timeout: 8000

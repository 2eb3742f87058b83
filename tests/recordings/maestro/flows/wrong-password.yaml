appId: com.tapdeck.shop
---
- launchApp:
    clearState: true
- tapOn: Sign in
- assertVisible: Wrong email .*
- extendedWaitUntil:
    visible: Wrong email
    timeout: 300

appId: com.tapdeck.shop
---
- retry:
    maxRetries: 3
    commands:
      - launchApp
      - evalScript:
          script: ${output.code = 1 + 1}
          optional: true
- tapOn: Sign in

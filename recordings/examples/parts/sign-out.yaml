# Run by sign-up.yaml, also after a failure, so it starts from the app's first page.
version: 1
name: Sign out of the shop
app: com.tapdeck.shop
params: {confirm: Yes}
steps:
  - launch
  - if: {see: Sign out}
    then:
      - tap: Sign out
      - tap: ${confirm}
        expect: Create account

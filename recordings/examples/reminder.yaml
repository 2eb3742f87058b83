# Reads a number in one app and types it into another, so the reminder always has the current one.
version: 1
name: Remind me to call John
tags: [example]
steps:
  - launch: com.tapdeck.contacts
  - tap: John Appleseed
    expect: Contact info
  - read: {from: {id: phone_number}, into: phone_number}
  - launch: com.tapdeck.reminders
  - tap: New Reminder
    expect: Details
  - type: {into: Title, text: "Call John ${phone_number}"}
  - tap: Save
    expect: Reminders
  - scroll_to: Call John ${phone_number}

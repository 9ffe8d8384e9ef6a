# Paste this at https://api.slack.com/apps, under Create New App > From a manifest. See slack.md.
display_information:
  name: Pincer
  description: Previewed, approved and undoable bulk changes in your own browser
features:
  app_home:
    messages_tab_enabled: true
    messages_tab_read_only_enabled: false
  bot_user:
    display_name: Pincer
    always_online: true
  slash_commands:
    - command: /pincer
      description: Ask Pincer, or run one of its commands
      usage_hint: help | run RECIPE K=V | jobs | undo
      should_escape: false
      # url: https://pincer.example.com/slack/events
oauth_config:
  scopes:
    bot:
      - chat:write # messages, edits and notices
      - commands # /pincer
      - app_mentions:read # the mention that invites it to a channel
      - channels:history # mentions and thread replies in public channels that it was invited to
      - groups:history # the same in private channels
      - im:history # direct messages
      - im:write # starting a direct chat with a person
      - files:read # spreadsheets and pictures sent to it
      - files:write # screenshots, GIFs and CSVs
      - users:read # names beside ids; Pincer works without it
settings:
  socket_mode_enabled: true # false for HTTP, with the three addresses in this file filled in
  event_subscriptions:
    # request_url: https://pincer.example.com/slack/events
    bot_events:
      - app_mention
      - message.channels
      - message.groups
      - message.im
  interactivity:
    is_enabled: true
    # request_url: https://pincer.example.com/slack/events

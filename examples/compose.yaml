services:
  journal:
    build:
      context: ..
      dockerfile: examples/Dockerfile
    environment:
      JOURNAL_TOKEN: ${JOURNAL_TOKEN:?set it to a long random secret}
    ports:
      - 127.0.0.1:8765:8765
    user: ${JOURNAL_USER:-1000:1000} # the folder's owner
    volumes:
      - type: bind
        source: ${JOURNAL_ROOT:?set it to the full path of the journal folder}
        target: /journal
        bind:
          create_host_path: false # Docker would make it for root
    read_only: true
    tmpfs: [/tmp]
    cap_drop: [ALL]
    security_opt: ["no-new-privileges:true"]
    init: true
    restart: unless-stopped

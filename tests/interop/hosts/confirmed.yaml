server: {}
client: {}

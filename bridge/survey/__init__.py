"""Finding a server's floors and walls by traces, since its handshake tells of neither."""

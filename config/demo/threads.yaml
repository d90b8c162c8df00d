# The demo's jobs spend most of their time starting and compiling, on one thread, so more of them should run at once.
threads: 1

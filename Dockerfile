# Never built: it was written on a machine with no Docker engine.
# docs/hosting.md gives the commands.

FROM python:3.11-slim AS build
WORKDIR /source
COPY . .
RUN python -m venv /opt/bot && /opt/bot/bin/pip install --no-cache-dir -c constraints.txt .

FROM python:3.11-slim
COPY --from=build /opt/bot /opt/bot
# A new named volume takes its owner from this directory.
RUN useradd --uid 10001 --user-group --no-create-home bot && install -d -o bot -g bot /data
ENV PATH=/opt/bot/bin:$PATH \
    DATABASE_PATH=/data/digits-and-danger.db \
    PYTHONUNBUFFERED=1
USER 10001:10001
WORKDIR /data
VOLUME /data
# Exec form, so that SIGTERM reaches the bot rather than a shell.
ENTRYPOINT ["digits-and-danger"]

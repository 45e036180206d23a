FROM python:3.11-slim-bookworm

RUN apt-get update \
    && apt-get install -y --no-install-recommends stockfish fontconfig fonts-noto-cjk fonts-noto-core libfribidi0 \
    && rm -rf /var/lib/apt/lists/* \
    && useradd --create-home guesselo \
    && install -d -o guesselo -g guesselo -m 700 /data

COPY . /src
RUN pip install --no-cache-dir --constraint /src/constraints.txt /src

USER guesselo
# So that `guesselo backup` writes inside the volume.
WORKDIR /data
ENV GUESSELO_DATA=/data PYTHONUNBUFFERED=1
# Now, rather than at each container's first start.
RUN guesselo compile
CMD ["guesselo", "bot"]

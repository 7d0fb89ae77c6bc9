# Built from the top of the repository, as compose.yaml does.
FROM python:3.12-slim

RUN apt-get update \
    && apt-get install --yes --no-install-recommends git \
    && rm -rf /var/lib/apt/lists/*

WORKDIR /source
COPY pyproject.toml README.md ./
COPY journal_skill journal_skill
COPY schema schema
RUN pip install --no-cache-dir .

RUN useradd --uid 1000 trader && install --directory --owner trader /journal
USER trader
WORKDIR /journal
ENV JOURNAL_ROOT=/journal HOME=/tmp
VOLUME /journal
EXPOSE 8765
CMD ["journal", "serve", "--host", "0.0.0.0", "--port", "8765"]

FROM python:3.13-slim AS build
RUN pip install --no-cache-dir uv
WORKDIR /source
COPY . .
RUN UV_PROJECT_ENVIRONMENT=/opt/marchwarden uv sync --frozen --no-editable --compile-bytecode

FROM python:3.13-slim
RUN useradd --uid 10001 marchwarden && install -d -o marchwarden -m 700 /data
COPY --from=build /opt/marchwarden /opt/marchwarden
ENV PATH=/opt/marchwarden/bin:$PATH MARCHWARDEN_DATA=/data
USER marchwarden
EXPOSE 8000
HEALTHCHECK --interval=15s --start-period=60s \
    CMD ["python", "-c", "import urllib.request as web; web.urlopen('http://127.0.0.1:8000/healthz', timeout=5)"]
CMD ["marchwarden", "--no-browser", "--listen", "0.0.0.0"]

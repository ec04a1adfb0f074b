# Any Debian 12 image with Python 3.11 to 3.14, and its venv module, will do.
ARG BASE_IMAGE=python:3.11-slim-bookworm

FROM ${BASE_IMAGE} AS packages
ENV PIP_NO_CACHE_DIR=1 PIP_DISABLE_PIP_VERSION_CHECK=1
COPY requirements.lock /
# onnxruntime's Python module has the whole runtime in it, and does without the C library.
RUN apt-get update \
    && apt-get install --yes --no-install-recommends binutils \
    && python3 -m venv /opt/venv \
    && /opt/venv/bin/pip install --no-deps --no-compile --only-binary=:all: -r /requirements.lock \
    && cd /opt/venv/lib/python3*/site-packages \
    && rm -rf pip pip-* setuptools* pkg_resources _distutils_hack distutils-precedence.pth \
        /opt/venv/bin/pip* onnxruntime/capi/libonnxruntime.so.* \
        onnxruntime/quantization onnxruntime/tools onnxruntime/transformers \
        numpy/distutils numpy/f2py numpy/_core/include numpy/*/tests numpy/tests \
    && find . -name '*.pyi' -delete \
    && find . -name '*.so' ! -path './numpy*' -exec strip {} + \
    && echo /opt/tactful/src >tactful.pth \
    && printf '#!/opt/venv/bin/python -I\nimport tactful.__main__\n' >/opt/venv/bin/tactful \
    && chmod +x /opt/venv/bin/tactful
COPY src /opt/tactful/src
RUN /opt/venv/bin/python -m compileall -q -j0 --invalidation-mode unchecked-hash /opt

FROM ${BASE_IMAGE} AS system
# What no check uses goes: Perl, which git brings along, manuals, translations and system tools.
RUN apt-get update \
    && apt-get install --yes --no-install-recommends git \
    && cd "$(python3 -c 'import sysconfig; print(sysconfig.get_path("stdlib"))')" \
    && rm -rf config-3* distutils ensurepip idlelib lib2to3 pydoc_data site-packages test tkinter \
    && python3 -m compileall -q -j0 --invalidation-mode unchecked-hash -f . \
    && find /usr/lib/git-core -type f -size +500k ! -name git ! -name git-remote-http -delete \
    && ln -sf /usr/bin/git /usr/lib/git-core/git \
    && find /usr/share/doc -type f ! -name copyright -delete \
    && find /usr/sbin -type f ! -name update-ca-certificates -delete \
    && rm -rf /var/cache/* /var/lib/apt /var/lib/dpkg/info /var/log/* \
        /usr/bin/apt* /usr/bin/dpkg* /usr/lib/apt /usr/lib/*/libapt* \
        /usr/bin/perl* /usr/lib/*/perl* /usr/lib/*/libperl* /usr/share/perl* \
        /usr/bin/git-shell /usr/bin/scalar /usr/local/bin/pip* /usr/local/include \
        /usr/share/info /usr/share/locale /usr/share/man /usr/share/python-wheels

# Only a new start drops the deleted files from the image.
FROM scratch
COPY --from=system / /
COPY --from=packages /opt /opt
COPY models /opt/tactful/models
COPY templates /opt/tactful/templates
COPY LICENSE /opt/tactful/
COPY entrypoint.py /app/entrypoint.py
ENV PATH=/opt/venv/bin:/usr/local/bin:/usr/sbin:/usr/bin:/sbin:/bin LANG=C.UTF-8 ORT_DISABLE_TELEMETRY=1
# Runners need root and set the working folder. -I keeps its Python files out of our imports.
ENTRYPOINT ["/opt/venv/bin/python", "-I", "/app/entrypoint.py"]

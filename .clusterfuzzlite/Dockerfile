# The default image's fmt is too old for C++20.
FROM gcr.io/oss-fuzz-base/base-builder:ubuntu-24-04
RUN apt-get update && apt-get install -y --no-install-recommends libfmt-dev make zip
COPY . $SRC/memory
WORKDIR $SRC/memory
COPY .clusterfuzzlite/build.sh $SRC/

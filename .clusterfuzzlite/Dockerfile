FROM gcr.io/oss-fuzz-base/base-builder:ubuntu-24-04
RUN apt-get update && apt-get install -y --no-install-recommends \
    cmake ninja-build llvm-19-dev libz3-dev libjansson-dev libxxhash-dev zip
COPY . $SRC/widen
COPY .clusterfuzzlite/build.sh $SRC/
WORKDIR $SRC/widen

until [ -d "$RUN/workspace" ]; do echo "waiting for $RUN/workspace"; sleep 10; done
cp -R "$RUN/workspace/"* .

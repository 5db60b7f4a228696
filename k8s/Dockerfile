# After `mvn package`:  docker build -f k8s/Dockerfile -t mullion:local flink-jobs/dist/target
FROM flink:2.3.0-java17

USER root
ADD mullion-*.tar.gz /opt/
RUN ln -s /opt/mullion-* /opt/mullion

# Flink's user, as a number so that Kubernetes can tell that it is not root.
USER 9999:9999
RUN /opt/mullion/bin/mullion-flink install /opt/flink \
    && cp /opt/mullion/lib/mullion-kafka.jar /opt/flink/lib/ \
    && mkdir /opt/flink/usrlib \
    && cp /opt/mullion/flink/mullion-job.jar /opt/flink/usrlib/

# A pod starts once, so it would make the class-data archive and never use it again.
ENV PATH=/opt/mullion/bin:$PATH MULLION_CDS=off
EXPOSE 9030

<?xml version="1.0" encoding="UTF-8"?>
<assembly xmlns="http://maven.apache.org/ASSEMBLY/2.2.0"
          xmlns:xsi="http://www.w3.org/2001/XMLSchema-instance"
          xsi:schemaLocation="http://maven.apache.org/ASSEMBLY/2.2.0 https://maven.apache.org/xsd/assembly-2.2.0.xsd">
  <id>tarball</id>
  <formats>
    <format>tar.gz</format>
  </formats>

  <files>
    <file>
      <source>../bundle/target/mullion-bundle-${project.version}-all.jar</source>
      <outputDirectory>flink</outputDirectory>
      <destName>mullion-flink-${project.version}.jar</destName>
    </file>
    <file>
      <source>../bundle/target/mullion-bundle-${project.version}.jar</source>
      <outputDirectory>flink</outputDirectory>
      <destName>mullion-job.jar</destName>
    </file>
    <file>
      <source>../../udf/target/mullion-udf-${project.version}-standalone.jar</source>
      <outputDirectory>flink</outputDirectory>
      <destName>mullion-udf.jar</destName>
    </file>
  </files>

  <fileSets>
    <fileSet>
      <directory>src/main/bin</directory>
      <outputDirectory>bin</outputDirectory>
      <fileMode>0755</fileMode>
    </fileSet>
    <fileSet>
      <directory>src/main/flink</directory>
      <outputDirectory>flink</outputDirectory>
    </fileSet>
    <fileSet>
      <directory>../../sql/examples</directory>
      <outputDirectory>examples</outputDirectory>
    </fileSet>
    <fileSet>
      <directory>../..</directory>
      <outputDirectory/>
      <includes>
        <include>LICENSE</include>
        <include>README.md</include>
        <include>docs/**</include>
      </includes>
    </fileSet>
  </fileSets>

  <!-- bin/mullion runs the very jar that a cluster installs, so lib leaves out what that holds. -->
  <dependencySets>
    <dependencySet>
      <outputDirectory>lib</outputDirectory>
      <useProjectArtifact>false</useProjectArtifact>
      <excludes>
        <exclude>dev.mullion:*</exclude>
        <exclude>org.apache.flink:flink-table-planner_2.12</exclude>
        <exclude>org.apache.flink:flink-table-api-scala_2.12</exclude>
        <exclude>org.scala-lang*:*</exclude>
        <exclude>com.fasterxml.jackson.core:jackson-core</exclude>
        <exclude>info.picocli:picocli</exclude>
        <exclude>org.antlr:antlr4-runtime</exclude>
        <exclude>org.apache.paimon:paimon-bundle</exclude>
        <exclude>org.brotli:dec</exclude>
        <exclude>org.reactivestreams:reactive-streams</exclude>
        <exclude>software.amazon.*:*</exclude>
      </excludes>
    </dependencySet>
  </dependencySets>
</assembly>

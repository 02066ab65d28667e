<?xml version="1.0" encoding="UTF-8"?>
<project xmlns="http://maven.apache.org/POM/4.0.0">
  <modelVersion>4.0.0</modelVersion>
  <parent>
    <groupId>dev.rankscope</groupId>
    <artifactId>rankscope-parent</artifactId>
    <version>0.2.0</version>
    <relativePath>../../pom.xml</relativePath>
  </parent>
  <artifactId>rankscope-breakdown</artifactId>
  <name>Rankscope breakdown</name>
  <description>Where device time goes: idle causes, kernels and operators.</description>

  <dependencies>
    <dependency>
      <groupId>dev.rankscope</groupId>
      <artifactId>rankscope-core</artifactId>
    </dependency>
    <dependency>
      <groupId>dev.rankscope</groupId>
      <artifactId>rankscope-formats</artifactId>
      <scope>test</scope>
    </dependency>
    <dependency>
      <groupId>dev.rankscope</groupId>
      <artifactId>rankscope-testkit</artifactId>
      <scope>test</scope>
    </dependency>
  </dependencies>
</project>

<?xml version="1.0" encoding="UTF-8"?>
<project xmlns="http://maven.apache.org/POM/4.0.0">
  <modelVersion>4.0.0</modelVersion>
  <parent>
    <groupId>dev.rankscope</groupId>
    <artifactId>rankscope-parent</artifactId>
    <version>0.2.0</version>
    <relativePath>../../pom.xml</relativePath>
  </parent>
  <artifactId>rankscope-formats</artifactId>
  <name>Rankscope formats</name>
  <description>Readers for Ascend and PyTorch Kineto profiles.</description>

  <dependencies>
    <dependency>
      <groupId>dev.rankscope</groupId>
      <artifactId>rankscope-core</artifactId>
    </dependency>
    <dependency>
      <groupId>org.xerial</groupId>
      <artifactId>sqlite-jdbc</artifactId>
    </dependency>
    <dependency>
      <groupId>tools.jackson.core</groupId>
      <artifactId>jackson-core</artifactId>
    </dependency>
    <dependency>
      <groupId>tools.jackson.jr</groupId>
      <artifactId>jackson-jr-objects</artifactId>
    </dependency>
    <dependency>
      <groupId>org.apache.commons</groupId>
      <artifactId>commons-compress</artifactId>
    </dependency>
    <dependency>
      <groupId>dev.rankscope</groupId>
      <artifactId>rankscope-testkit</artifactId>
      <scope>test</scope>
    </dependency>
  </dependencies>
</project>

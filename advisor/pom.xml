<?xml version="1.0" encoding="UTF-8"?>
<project xmlns="http://maven.apache.org/POM/4.0.0">
  <modelVersion>4.0.0</modelVersion>
  <parent>
    <groupId>dev.rankscope</groupId>
    <artifactId>rankscope-parent</artifactId>
    <version>0.2.0</version>
    <relativePath>../pom.xml</relativePath>
  </parent>
  <artifactId>rankscope-advisor</artifactId>
  <name>Rankscope advisor</name>
  <description>CPU and NUMA binding plans for the machine at hand, and audits of the present binding.</description>

  <dependencies>
    <dependency>
      <groupId>dev.rankscope</groupId>
      <artifactId>rankscope-core</artifactId>
    </dependency>
    <dependency>
      <groupId>tools.jackson.jr</groupId>
      <artifactId>jackson-jr-objects</artifactId>
      <scope>test</scope>
    </dependency>
  </dependencies>
</project>

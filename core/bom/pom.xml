<?xml version="1.0" encoding="UTF-8"?>
<project xmlns="http://maven.apache.org/POM/4.0.0">
  <!-- No parent, so that importing this manages Rankscope's versions and nobody else's. -->
  <modelVersion>4.0.0</modelVersion>
  <groupId>dev.rankscope</groupId>
  <artifactId>rankscope-bom</artifactId>
  <version>0.2.0</version>
  <packaging>pom</packaging>
  <name>Rankscope BOM</name>
  <description>The versions of all Rankscope libraries.</description>
  <licenses>
    <license>
      <name>Apache-2.0</name>
      <url>https://www.apache.org/licenses/LICENSE-2.0.txt</url>
    </license>
  </licenses>
  <developers>
    <developer>
      <name>The Rankscope authors</name>
    </developer>
  </developers>

  <dependencyManagement>
    <dependencies>
      <dependency>
        <groupId>dev.rankscope</groupId>
        <artifactId>rankscope-core</artifactId>
        <version>${project.version}</version>
      </dependency>
      <dependency>
        <groupId>dev.rankscope</groupId>
        <artifactId>rankscope-formats</artifactId>
        <version>${project.version}</version>
      </dependency>
      <dependency>
        <groupId>dev.rankscope</groupId>
        <artifactId>rankscope-report</artifactId>
        <version>${project.version}</version>
      </dependency>
      <dependency>
        <groupId>dev.rankscope</groupId>
        <artifactId>rankscope-testkit</artifactId>
        <version>${project.version}</version>
      </dependency>
      <dependency>
        <groupId>dev.rankscope</groupId>
        <artifactId>rankscope-collectives</artifactId>
        <version>${project.version}</version>
      </dependency>
      <dependency>
        <groupId>dev.rankscope</groupId>
        <artifactId>rankscope-breakdown</artifactId>
        <version>${project.version}</version>
      </dependency>
      <dependency>
        <groupId>dev.rankscope</groupId>
        <artifactId>rankscope-microbatch</artifactId>
        <version>${project.version}</version>
      </dependency>
      <dependency>
        <groupId>dev.rankscope</groupId>
        <artifactId>rankscope-spark</artifactId>
        <version>${project.version}</version>
      </dependency>
      <dependency>
        <groupId>dev.rankscope</groupId>
        <artifactId>rankscope-scheduling</artifactId>
        <version>${project.version}</version>
      </dependency>
      <dependency>
        <groupId>dev.rankscope</groupId>
        <artifactId>rankscope-advisor</artifactId>
        <version>${project.version}</version>
      </dependency>
    </dependencies>
  </dependencyManagement>

  <build>
    <plugins>
      <plugin>
        <artifactId>maven-install-plugin</artifactId>
        <version>3.1.4</version>
      </plugin>
      <plugin>
        <artifactId>maven-deploy-plugin</artifactId>
        <version>3.1.4</version>
      </plugin>
      <plugin>
        <!-- So that "mvn spotless:apply" at the root finds its plugin in every module. -->
        <groupId>com.diffplug.spotless</groupId>
        <artifactId>spotless-maven-plugin</artifactId>
        <version>3.11.0</version>
      </plugin>
    </plugins>
  </build>
</project>

<?xml version="1.0" encoding="UTF-8"?>
<project xmlns="http://maven.apache.org/POM/4.0.0">
  <modelVersion>4.0.0</modelVersion>
  <parent>
    <groupId>dev.rankscope</groupId>
    <artifactId>rankscope-parent</artifactId>
    <version>0.1.0</version>
    <relativePath>../pom.xml</relativePath>
  </parent>
  <artifactId>rankscope-examples</artifactId>
  <name>Rankscope examples</name>
  <description>Short runnable programs, and the launcher's commands.</description>

  <dependencies>
    <dependency>
      <groupId>dev.rankscope</groupId>
      <artifactId>rankscope-core</artifactId>
    </dependency>
    <dependency>
      <groupId>dev.rankscope</groupId>
      <artifactId>rankscope-formats</artifactId>
    </dependency>
    <dependency>
      <groupId>dev.rankscope</groupId>
      <artifactId>rankscope-report</artifactId>
    </dependency>
    <dependency>
      <groupId>dev.rankscope</groupId>
      <artifactId>rankscope-testkit</artifactId>
    </dependency>
    <dependency>
      <groupId>dev.rankscope</groupId>
      <artifactId>rankscope-collectives</artifactId>
    </dependency>
    <dependency>
      <groupId>dev.rankscope</groupId>
      <artifactId>rankscope-breakdown</artifactId>
    </dependency>
    <dependency>
      <groupId>dev.rankscope</groupId>
      <artifactId>rankscope-microbatch</artifactId>
    </dependency>
    <dependency>
      <groupId>dev.rankscope</groupId>
      <artifactId>rankscope-scheduling</artifactId>
    </dependency>
    <dependency>
      <groupId>dev.rankscope</groupId>
      <artifactId>rankscope-advisor</artifactId>
    </dependency>
    <dependency>
      <groupId>org.assertj</groupId>
      <artifactId>assertj-core</artifactId>
      <scope>compile</scope>
    </dependency>
    <dependency>
      <groupId>info.picocli</groupId>
      <artifactId>picocli</artifactId>
    </dependency>
    <dependency>
      <!-- For the testkit's arbitraries in the shell. -->
      <groupId>net.jqwik</groupId>
      <artifactId>jqwik-api</artifactId>
    </dependency>
    <dependency>
      <groupId>com.tngtech.archunit</groupId>
      <artifactId>archunit</artifactId>
      <version>1.5.1</version>
      <scope>test</scope>
    </dependency>
    <dependency>
      <!-- ArchUnit logs through SLF4J, which complains without a provider. -->
      <groupId>org.slf4j</groupId>
      <artifactId>slf4j-nop</artifactId>
      <version>2.0.17</version>
      <scope>test</scope>
    </dependency>
  </dependencies>

  <properties>
    <layering.skip>true</layering.skip>
    <maven.deploy.skip>true</maven.deploy.skip>
    <maven.install.skip>true</maven.install.skip>
    <maven.javadoc.skip>true</maven.javadoc.skip>
  </properties>

  <build>
    <resources>
      <resource>
        <!-- The version, for the launcher to print. -->
        <directory>src/main/resources</directory>
        <filtering>true</filtering>
      </resource>
    </resources>
    <plugins>
      <plugin>
        <!-- The launcher's class path. -->
        <artifactId>maven-dependency-plugin</artifactId>
        <executions>
          <execution>
            <phase>package</phase>
            <goals>
              <goal>copy-dependencies</goal>
            </goals>
            <configuration>
              <skip>${jars.skip}</skip>
              <includeScope>runtime</includeScope>
              <stripVersion>true</stripVersion>
              <overWriteReleases>true</overWriteReleases>
              <outputDirectory>${project.build.directory}/lib</outputDirectory>
            </configuration>
          </execution>
        </executions>
      </plugin>
    </plugins>
  </build>
</project>

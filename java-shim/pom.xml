<?xml version="1.0" encoding="UTF-8"?>
<!-- For work on the shim. Smith itself compiles these sources with javac: see docs/pogamut.md. -->
<project xmlns="http://maven.apache.org/POM/4.0.0">
  <modelVersion>4.0.0</modelVersion>
  <groupId>smith</groupId>
  <artifactId>smith-shim</artifactId>
  <version>0.1.0</version>
  <description>Hosts Pogamut bots and talks py4j</description>

  <properties>
    <project.build.sourceEncoding>UTF-8</project.build.sourceEncoding>
    <maven.compiler.release>8</maven.compiler.release>
    <!-- Without the profile below only the gateway is built, which needs no Pogamut. -->
    <shim.sources>smith/gateway/*.java</shim.sources>
  </properties>

  <dependencies>
    <dependency>
      <groupId>net.sf.py4j</groupId>
      <artifactId>py4j</artifactId>
      <version>0.10.9.9</version>
    </dependency>
  </dependencies>

  <build>
    <plugins>
      <plugin>
        <artifactId>maven-compiler-plugin</artifactId>
        <version>3.13.0</version>
        <configuration>
          <includes>
            <include>${shim.sources}</include>
          </includes>
        </configuration>
      </plugin>
    </plugins>
  </build>

  <profiles>
    <profile>
      <id>pogamut</id>
      <properties>
        <pogamut.version>3.8.0</pogamut.version>
        <shim.sources>smith/**/*.java</shim.sources>
      </properties>
      <dependencies>
        <dependency>
          <groupId>cz.cuni.amis.pogamut</groupId>
          <artifactId>pogamut-ut2004</artifactId>
          <version>${pogamut.version}</version>
          <scope>provided</scope>
        </dependency>
      </dependencies>
    </profile>
  </profiles>
</project>

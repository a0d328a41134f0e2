import yaml from "@rollup/plugin-yaml";
import matgraph from "matgraph/vite";

export default { plugins: [yaml(), matgraph({ target: process.env.TARGET })] };

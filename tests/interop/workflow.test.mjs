import assert from "node:assert/strict";
import { spawnSync } from "node:child_process";
import { existsSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { test } from "node:test";

import { onPath, root } from "./support.mjs";

const actionlint = [onPath("actionlint"), join(root, "build-tools/bin/actionlint")].find((path) => path && existsSync(path));

test("actionlint accepts the docs' GitHub workflows", { skip: !actionlint && "install actionlint or micromamba to run this" }, () => {
    for (const page of ["docs/pipeline.md", "docs/branches.md"]) {
        const workflow = /GitHub Actions:\n\n```yaml\n(.*?)```/s.exec(readFileSync(join(root, page), "utf8"))[1];
        const lint = (input) => spawnSync(actionlint, ["-"], { input, encoding: "utf8" });
        assert.equal(lint(workflow).status, 0, lint(workflow).stdout);
        assert.equal(lint(workflow.replace("runs-on", "run-on")).status, 1);
    }
});

name: Not a material
outputs: { folder: dist }
heading: Hills

// The few parts of Unity's API that the scripts use, declared here so that they compile and run without Unity.
using System.Collections.Generic;
using UnityEngine;

namespace UnityEngine
{
    public struct Vector2
    {
        public float x, y;
        public Vector2(float x, float y) { this.x = x; this.y = y; }
    }

    public struct Vector4
    {
        public float x, y, z, w;
        public Vector4(float x, float y, float z, float w) { this.x = x; this.y = y; this.z = z; this.w = w; }
    }

    public struct Rect
    {
        public float x, y, width, height;
        public Rect(float x, float y, float width, float height) { this.x = x; this.y = y; this.width = width; this.height = height; }
    }

    public class Object { }
    public class TextAsset : Object { public string text; }
    public class Sprite : Object { public string name; }
    public enum FilterMode { Point, Bilinear }
    public enum SpriteAlignment { Center = 0, Custom = 9 }

    public static class Debug
    {
        public static void LogWarning(object message) => System.Console.Error.WriteLine(message);
    }
}

namespace UnityEditor.AssetImporters
{
    public class AssetImportContext
    {
        public readonly List<string> Dependencies = new List<string>();
        public void DependsOnSourceAsset(string path) => Dependencies.Add(path);
    }
}

namespace UnityEditor
{
    public enum TextureImporterType { Default = 0, Sprite = 8 }
    public enum SpriteImportMode { None, Single, Multiple }

    public struct GUID
    {
        public string Hex;
        public GUID(string hexRepresentation) { Hex = hexRepresentation; }
    }

    public class SpriteRect
    {
        public string name;
        public GUID spriteID;
        public Rect rect;
        public SpriteAlignment alignment;
        public Vector2 pivot;
        public Vector4 border;
    }

    public class SpriteNameFileIdPair
    {
        public string name;
        public GUID Id;
        public SpriteNameFileIdPair(string name, GUID fileId) { this.name = name; Id = fileId; }
        public GUID GetFileGUID() => Id;
    }

    public class AssetImporter : Object
    {
        public string assetPath;
        public bool importSettingsMissing;
    }

    // The members with capitals stand for the .meta file.
    public class TextureImporter : AssetImporter
    {
        public TextureImporterType textureType;
        public SpriteImportMode spriteImportMode;
        public bool mipmapEnabled = true, alphaIsTransparency;
        public UnityEngine.FilterMode filterMode = UnityEngine.FilterMode.Bilinear;
        public int maxTextureSize = 2048;
        public int Width, Height;
        public SpriteRect[] Sprites = { };
        public List<SpriteNameFileIdPair> Ids = new List<SpriteNameFileIdPair>();
        public Dictionary<string, List<Vector2[]>> Shapes = new Dictionary<string, List<Vector2[]>>();
        public void GetSourceTextureWidthAndHeight(out int width, out int height) { width = Width; height = Height; }
    }

    public class AssetPostprocessor
    {
        public string assetPath;
        public AssetImporter assetImporter;
        public AssetImporters.AssetImportContext context = new AssetImporters.AssetImportContext();
    }
}

namespace UnityEditor.U2D.Sprites
{
    public interface ISpriteEditorDataProvider
    {
        void InitSpriteEditorDataProvider();
        void SetSpriteRects(SpriteRect[] spriteRects);
        T GetDataProvider<T>() where T : class;
        void Apply();
    }

    public interface ISpriteNameFileIdDataProvider
    {
        IEnumerable<SpriteNameFileIdPair> GetNameFileIdPairs();
        void SetNameFileIdPairs(IEnumerable<SpriteNameFileIdPair> nameFileIdPairs);
    }

    public interface ISpritePhysicsOutlineDataProvider
    {
        void SetOutlines(GUID guid, List<Vector2[]> data);
    }

    public class SpriteDataProviderFactories
    {
        public void Init() { }
        public ISpriteEditorDataProvider GetSpriteEditorDataProviderFromObject(Object obj) => new Provider((TextureImporter)obj);
    }

    class Provider : ISpriteEditorDataProvider, ISpriteNameFileIdDataProvider, ISpritePhysicsOutlineDataProvider
    {
        readonly TextureImporter importer;
        TextureImporter draft;

        public Provider(TextureImporter importer) { this.importer = importer; }
        public void InitSpriteEditorDataProvider() => draft = new TextureImporter { Ids = importer.Ids };
        public void SetSpriteRects(SpriteRect[] spriteRects) => draft.Sprites = spriteRects;
        public T GetDataProvider<T>() where T : class => this as T;
        public IEnumerable<SpriteNameFileIdPair> GetNameFileIdPairs() => draft.Ids;
        public void SetNameFileIdPairs(IEnumerable<SpriteNameFileIdPair> pairs) => draft.Ids = new List<SpriteNameFileIdPair>(pairs);
        public void SetOutlines(GUID guid, List<Vector2[]> data) => draft.Shapes[guid.Hex] = data;
        public void Apply() { importer.Sprites = draft.Sprites; importer.Ids = draft.Ids; importer.Shapes = draft.Shapes; }
    }
}
